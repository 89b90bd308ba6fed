"""The capture or result that `--benchmark` names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ascendql.capture.find import find_captures
from ascendql.capture.model import files_fingerprint
from ascendql.engine.cache import digest
from ascendql.errors import AscendqlError
from ascendql.forwarding import forward
from ascendql.progress import Watcher
from ascendql.result.manifest import is_result, read_manifest

if not TYPE_CHECKING:
    __getattr__ = forward(__name__, open_benchmark="ascendql.analysis")  # Release 1.0 had it here.


def existing_benchmark(path: Path | None, watcher: Watcher) -> Path | None:
    if path is not None and not path.exists():
        watcher.warn(f"--benchmark {path} does not exist; going on without a benchmark.")
        return None
    return path


def benchmark_fingerprint(path: Path | None) -> str | None:
    """A digest that changes when the benchmark does. The benchmark is not analysed for it."""
    if path is None:
        return None
    with blame_benchmark():
        if is_result(path):
            return digest(path.absolute(), read_manifest(path).fingerprint)
        return digest([files_fingerprint(capture.files) for capture in find_captures([path])])


@contextmanager
def blame_benchmark() -> Iterator[None]:
    try:
        yield
    except AscendqlError as error:
        raise type(error)(f"the benchmark cannot be read: {error}") from None
