"""Tables, the report, figures and briefs."""
