"""Formulas on arrays. Nothing here knows of files or of a frame's layout."""
