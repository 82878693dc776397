"""Drafts a study from a user's files."""
