"""`report.html`: one file that opens offline, and holds its data, its scripts and the chart library.

Python gathers the rows of `sql/export/report/` and writes the first screen. The modules of `page/` draw the rest.
"""
