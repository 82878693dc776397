"""The local page: a front end that edits a study, and calls the same code as the command."""
