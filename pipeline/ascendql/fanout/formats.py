"""Chooses the input stages for a capture."""

from collections.abc import Iterable

from ascendql.engine.graph import Graph
from ascendql.engine.stage import Stage
from ascendql.paths import SQL

# The folders of sql/inputs that each read one format. The other folders there serve every capture.
FORMATS = ("raw", "sqlite", "unified", "text")


def stages_of_other_formats(graph: Graph, kind: str, filled: Iterable[str]) -> frozenset[str]:
    """A capture uses the format of its `kind`, and any format whose sources its reader has `filled`.

    For example, raw slices are decoded into the sources of split SQLite.
    """
    unused = set(FORMATS) - {kind, *(_input_folder(graph[name]) for name in filled)}
    return frozenset(stage.name for stage in graph if _input_folder(stage) in unused)


def _input_folder(stage: Stage) -> str | None:
    parts, depth = stage.path.parts, len(SQL.parts) + 1
    return parts[depth] if stage.layer == "inputs" and len(parts) > depth else None
