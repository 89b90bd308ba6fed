"""Decodes the files that the profilers write. Of these modules, only those that touch bytes import numpy."""
