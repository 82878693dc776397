"""What a reader sees: sentences, the page, figures and briefs."""
