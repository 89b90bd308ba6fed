"""Finds captures, reads their metadata and attaches their files, without ever writing to them."""
