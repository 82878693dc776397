"""Boundaries, their join to places, and their shapes for display."""
