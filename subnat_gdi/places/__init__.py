"""The hierarchy of places, the gazetteer, and the matcher."""
