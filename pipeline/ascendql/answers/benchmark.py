"""The capture or result that `--benchmark` names."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ascendql.answers.sides import as_result
from ascendql.capture.find import find_captures
from ascendql.capture.model import files_fingerprint
from ascendql.engine.cache import digest
from ascendql.errors import AscendqlError
from ascendql.progress import Watcher
from ascendql.result.manifest import is_result, read_manifest


def existing_benchmark(path: Path | None, watcher: Watcher) -> Path | None:
    if path is not None and not path.exists():
        watcher.warn(f"--benchmark {path} does not exist; going on without a benchmark.")
        return None
    return path


def benchmark_fingerprint(path: Path | None) -> str | None:
    """Changes with the benchmark's content, without analysing it."""
    if path is None:
        return None
    with _blame_benchmark():
        if is_result(path):
            return digest(path.absolute(), read_manifest(path).fingerprint)
        return digest([files_fingerprint(capture.files) for capture in find_captures([path])])


@contextmanager
def open_benchmark(path: Path | None, watcher: Watcher, step_marker: str | None = None) -> Iterator[Path | None]:
    """A result to compare with, if there is a benchmark."""
    with ExitStack() as stack:
        with _blame_benchmark():
            out = None if path is None else stack.enter_context(as_result(path, watcher, step_marker))
        yield out


@contextmanager
def _blame_benchmark() -> Iterator[None]:
    try:
        yield
    except AscendqlError as error:
        raise type(error)(f"the benchmark cannot be read: {error}") from None
