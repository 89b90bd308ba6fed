"""Writes files from finished tables: Parquet, the trace, the vendor's formats and the report."""
