"""One side of a comparison: a result, or a capture that is analysed for the occasion."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascendql.engine.session import records
from ascendql.progress import Quiet, Watcher
from ascendql.result.connection import open_views
from ascendql.result.manifest import is_result, read_manifest


@contextmanager
def as_result(path: Path, watcher: Watcher | None = None, step_marker: str | None = None) -> Iterator[Path]:
    """`path` itself if it is a result; else a temporary result of the captures there.

    Raises `AscendqlError` if nothing can be read. The watcher is warned of all that is missing from it.
    """
    from ascendql.analysis import analyze

    watcher = watcher or Quiet()
    with tempfile.TemporaryDirectory(prefix="ascendql-") as folder:
        out = path
        if not is_result(path):
            out = analyze(path, Path(folder) / "out", emit="parquet", step_marker=step_marker, watcher=watcher).out
        errors = [error for entry in read_manifest(out).captures for error in entry.errors]
        for message in (*errors, *cut_off_traces(out)):
            watcher.warn(message)
        yield out


def cut_off_traces(out: Path, rank: int | None = None) -> list[str]:
    """The message for each. Such a capture is written like any other, but has lost an unknown part of its work."""
    with open_views(out, ["quality"]) as connection:
        found = records(connection, "SELECT DISTINCT rank, message FROM quality WHERE code = 'cut_off_trace'")
    return sorted(row["message"] for row in found if rank in (None, row["rank"]))
