"""A result folder: its manifest, how it is replaced, and how it is opened."""
