"""Detects how a table is laid out, and reads it by that layout."""
