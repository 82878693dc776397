"""Person-level records become the table that a study reads."""
