"""All of a study's tables merged into typed figures."""
