"""Bytes with a label become a grid of text: one module for each format."""
