"""Forms of names, and the words that tables use."""
