"""Finds the captures at, around or below the paths that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ascendql.capture.model import Capture
from ascendql.capture.prof_metadata import find_parts
from ascendql.capture.split import describe_split
from ascendql.errors import CaptureError

MAX_FOLDER_DEPTH = 32
# The deepest place inside a capture that a user may name: X_ascend_pt/PROF_1/device_0/sqlite/ascend_task.db.
_LEVELS_INSIDE = 4


def find_captures(paths: Iterable[Path]) -> list[Capture]:
    """Each capture once, however many paths lead to it. A path that leads to none is an error."""
    found: dict[Path, Capture] = {}
    for path in paths:
        if not path.exists():
            raise CaptureError(f"{path} does not exist.")
        captures = _around(Path(os.path.abspath(path))) or list(_below(Path(os.path.abspath(path)), 0, set()))
        if not captures:
            raise CaptureError(
                f"{path} holds no capture. Name a PROF_* or *_ascend_pt folder, a folder above some, "
                "a profiler database, trace_view.json or kernel_details.csv."
            )
        for capture in captures:
            found.setdefault(capture.path.resolve(), capture)
    return sorted(found.values(), key=lambda capture: capture.path)


def _recognise(folder: Path) -> Capture | None:
    """A capture is known by what it holds, not by its name."""
    if any(part.file("info.json").exists() or (part.path / "sqlite").is_dir() for part in find_parts(folder)):
        return describe_split(folder)
    return None


def _around(path: Path) -> list[Capture]:
    folders = [folder for folder in (path, *path.parents[:_LEVELS_INSIDE]) if os.access(folder, os.R_OK)]
    return [capture for folder in reversed(folders) if folder.is_dir() and (capture := _recognise(folder))][:1]


def _below(folder: Path, depth: int, seen: set[Path]) -> Iterator[Capture]:
    if not folder.is_dir() or folder.resolve() in seen:
        return
    if depth > MAX_FOLDER_DEPTH:
        raise CaptureError(
            f"{folder} lies more than {MAX_FOLDER_DEPTH} folders deep. Name a folder nearer the captures."
        )
    seen.add(folder.resolve())
    if capture := _recognise(folder):
        yield capture
        return
    for child in sorted(folder.iterdir()):
        if not child.name.startswith(".") and child.name != "__MACOSX":
            yield from _below(child, depth + 1, seen)
