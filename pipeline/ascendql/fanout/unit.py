"""A unit of work: read one capture, run its stages and write its files of the result."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from ascendql.capture.attach import READER_MACROS, attach
from ascendql.capture.layout import fall_back
from ascendql.capture.model import Capture, Workspace
from ascendql.capture.sources import read_sources
from ascendql.emit.outputs import capture_sinks
from ascendql.emit.target import Target
from ascendql.engine.reuse import borrow_database
from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import Connection, explain_shortage, open_database
from ascendql.errors import AscendqlError, CaptureError, DatabaseError, OutOfMemoryError, StageError, own_fault
from ascendql.fanout.formats import stages_of_other_formats
from ascendql.library import SQL, load_graph
from ascendql.loaders import option_loaders
from ascendql.options import Options, Resources
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import list_files

# More than four large stages are seldom ready at once. Under a memory limit, they would compete for memory.
_STAGES_AT_ONCE, _STAGES_AT_ONCE_WITH_LIMIT = 4, 2
# Uncompressed tables need under 8 bytes of memory for each byte of a capture. Above 4 GB they are compressed.
_PLAIN_BYTES_PER_BYTE, _MOST_PLAIN_BYTES = 8, 4 * 10**9
# Up to this size, setting up a capture's queries takes longer than running them.
_SMALL_BYTES = 10**7


@dataclass(frozen=True)
class Unit:
    capture: Capture
    entry: CaptureEntry
    options: Options
    resources: Resources
    scratch: Path
    sinks: Callable[[Target], list[Sink]] = capture_sinks


@dataclass(frozen=True)
class Outcome:
    """The files that `entry` lists lie below `folder`."""

    entry: CaptureEntry
    folder: Path


def analyze_unit(unit: Unit, progress: Callable[[int, int], None] = lambda done, total: None) -> Outcome:
    """Bad input gives a failed outcome and does not raise. If one device is unreadable, try again without it.

    A capture whose tables are broken is tried again by its raw slices. One that runs out of memory is tried again
    with one stage at a time.
    """
    failures: dict[int, str] = {}
    at_once = _STAGES_AT_ONCE_WITH_LIMIT if unit.resources.memory_limit else _STAGES_AT_ONCE
    while True:
        folder = Path(tempfile.mkdtemp(dir=unit.scratch))
        try:
            with explain_shortage(unit.scratch.parents[1]):
                return Outcome(_attempt(unit, folder, failures, at_once, progress), folder / "files")
        except Exception as error:
            if isinstance(error, OutOfMemoryError) and at_once > 1:
                shutil.rmtree(folder)
                at_once = 1
                continue
            if _ends_the_run(error):
                raise
            shutil.rmtree(folder)
            if isinstance(error, DatabaseError) and (raw := fall_back(unit.capture, str(error))):
                unit, failures = replace(unit, capture=raw, entry=replace(unit.entry, input_kind=raw.kind)), {}
                continue
            if isinstance(error, CaptureError) and error.device_id is not None and error.device_id not in failures:
                failures[error.device_id] = str(error)
                continue
            message = _describe(error, unit)
            errors = [*failures.values(), message] if message else [*failures.values()]
            return Outcome(replace(unit.entry, status="failed", errors=errors), folder)


def lost(unit: Unit, cause: str) -> Outcome:
    """The outcome of a unit that no worker finished."""
    return Outcome(replace(unit.entry, status="failed", errors=[f"{unit.capture.path}: {cause}"]), unit.scratch)


def _ends_the_run(error: Exception) -> bool:
    """Wrong options, a lack of memory or disk, and Ctrl-C stop the whole run, not just this capture."""
    if isinstance(error, AscendqlError):
        return not isinstance(error, CaptureError | StageError)
    return isinstance(error.__cause__, KeyboardInterrupt)


def _describe(error: Exception, unit: Unit) -> str:
    """Only a `CaptureError` blames the capture. A stage that fails is named, whether it is ours or the user's."""
    if isinstance(error, CaptureError):
        return str(error)
    if isinstance(error, StageError | OSError):
        return f"{unit.capture.path}: {error}"
    return f"{unit.capture.path}: {own_fault(error)}"


def _attempt(
    unit: Unit, folder: Path, failures: dict[int, str], at_once: int, progress: Callable[[int, int], None]
) -> CaptureEntry:
    graph = load_graph(unit.options.stages)
    workspace = Workspace(read_sources(SQL), folder / "work", frozenset(failures))
    workspace.scratch.mkdir()
    for device_id, message in failures.items():
        workspace.notes.add("device_unreadable", message, device_id=device_id)
    target = Target(folder / "files", unit.entry.capture_id, graph, unit.options)
    with _database(unit, workspace.scratch) as connection:
        attached = attach(connection, unit.capture, unit.entry.capture_id, workspace)
        if failures and not attached.reading.devices:
            raise CaptureError("")
        loaders = attached.loaders | option_loaders(unit.options)
        settings = Settings(
            attached.stamp,
            workers=at_once,
            store=None if _fits_uncompressed(unit) else workspace.scratch / "tables.duckdb",
            loader_macros=READER_MACROS,
            progress=progress,
            skipped=stages_of_other_formats(graph, unit.capture.kind, loaders),
        )
        seconds = run_stages(connection, graph, loaders, unit.sinks(target), settings)
    shutil.rmtree(workspace.scratch)
    errors = [*failures.values(), *sorted(workspace.notes.errors)]
    return replace(
        unit.entry,
        status="partial" if errors else "ok",
        errors=errors,
        row_counts=dict(sorted(target.row_counts.items())),
        files=list_files(target.folder),
        seconds={name: round(time, 3) for name, time in sorted(seconds.items(), key=lambda item: -item[1])},
    )


def _database(unit: Unit, scratch: Path) -> AbstractContextManager[Connection]:
    """A large capture has a database of its own, because only closing it gives all its memory back at once."""
    memory_limit, threads = unit.resources.memory_limit, unit.resources.threads
    if not is_small(unit):
        return open_database(scratch, memory_limit, threads)
    # A small query takes two to three times as long on 16 threads as on one.
    return borrow_database(scratch, memory_limit, min(threads or os.cpu_count() or 1, _STAGES_AT_ONCE), few_rows=True)


def is_small(unit: Unit) -> bool:
    return _size(unit) <= _SMALL_BYTES and _fits_uncompressed(unit)


def _fits_uncompressed(unit: Unit) -> bool:
    most = min(unit.resources.memory_limit or _MOST_PLAIN_BYTES, _MOST_PLAIN_BYTES)
    return _size(unit) * _PLAIN_BYTES_PER_BYTE <= most


def _size(unit: Unit) -> int:
    return sum(path.stat().st_size for path in unit.capture.files if path.exists())
