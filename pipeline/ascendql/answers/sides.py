"""One side of a comparison: a result, or a capture that is analysed for the occasion."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ascendql.progress import Quiet, Watcher
from ascendql.result.manifest import is_result, read_manifest


@contextmanager
def as_result(path: Path, watcher: Watcher | None = None, step_marker: str | None = None) -> Iterator[Path]:
    """`path` itself if it is a result; else a temporary result of the captures there.

    Raises `AscendqlError` if nothing can be read. The watcher is warned of each capture or device that is missing.
    """
    from ascendql.analysis import analyze

    watcher = watcher or Quiet()
    with tempfile.TemporaryDirectory(prefix="ascendql-") as folder:
        out = path
        if not is_result(path):
            out = analyze(path, Path(folder) / "out", emit="parquet", step_marker=step_marker, watcher=watcher).out
        for entry in read_manifest(out).captures:
            for error in entry.errors:
                watcher.warn(error)
        yield out
