"""Finds a model's passes, layers and blocks in the order of its kernels. Python stages call it."""
