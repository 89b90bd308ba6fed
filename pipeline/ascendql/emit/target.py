"""What every writer of one capture's files is told."""

from dataclasses import dataclass, field
from pathlib import Path

from ascendql.engine.graph import Graph
from ascendql.options import Options


@dataclass(frozen=True)
class Target:
    """`folder` is laid out like a result. Writers of Parquet put their row counts into `row_counts`."""

    folder: Path
    capture_id: str
    graph: Graph
    options: Options
    row_counts: dict[str, int] = field(default_factory=dict)

    def file(self, *parts: str) -> Path:
        path = self.folder.joinpath(*parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
