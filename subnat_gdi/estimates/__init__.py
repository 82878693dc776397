"""Pooling, intervals and stability: from observations to a ratio for every cell."""
