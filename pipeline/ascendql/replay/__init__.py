"""The walks over a job's dependency graph. The stages in sql/replay build the graph."""
