"""`report.html`: one file without scripts that opens offline.

A section is a module of `sections/`, a template of the same name, and the stages of `sql/export/report/` that it names.
"""
