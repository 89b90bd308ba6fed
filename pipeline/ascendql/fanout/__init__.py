"""Analyses many captures at once: in this process, in local processes, or on a Dask cluster."""
