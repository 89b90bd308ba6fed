"""Rules that are walks by nature, for the Python stages."""
