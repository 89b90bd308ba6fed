"""Finds the captures at, around or below the paths that a user names. A capture is known by what it holds."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ascendql.capture.archive import ARCHIVE, archive_stem, unpack
from ascendql.capture.layout import (
    DATABASE,
    FRAMEWORK_INFO,
    FRAMEWORK_OUTPUT,
    KERNELS,
    MSPROF_OUTPUT,
    REPORTS,
    TRACE,
    describe,
    inner_profs,
    is_prof,
    locate,
    named,
)
from ascendql.capture.model import Capture
from ascendql.capture.raw.streams import FRAMEWORK, framework_streams
from ascendql.errors import CaptureError
from ascendql.result_marks import is_result

MAX_FOLDER_DEPTH = 32
# The deepest place inside a capture that a user may name: X_ascend_pt/PROF_1/device_0/sqlite/ascend_task.db.
_LEVELS_INSIDE = 4
_MAIN_FILE = f"{DATABASE}|{TRACE}|{KERNELS}"
_FRAMEWORK_PART = rf"{FRAMEWORK_OUTPUT}|{FRAMEWORK}|logs|PROF_.*|profiler_metadata\.json|{FRAMEWORK_INFO}"
# People add to a name when they save or send a file: "trace_view (1).json", "rank3_kernel_details.csv".
_LONE_FILE = (
    rf"{_MAIN_FILE}|(?!\.).*(ascend_(pytorch|mindspore)_profiler.*\.db"
    r"|(trace_view.*\.json|kernel_details.*\.csv)(\.gz)?)"
)


def find_captures(paths: Iterable[Path], prefer_raw: bool = False) -> list[Capture]:
    """Each capture once, however many paths lead to it. A path that leads to none is an error.

    An archive counts as one capture until `unpack_captures` opens it.
    """
    found: dict[Path, Capture] = {}
    for path in paths:
        if not path.exists():
            raise CaptureError(f"{path} does not exist.")
        try:
            captures = _captures_at(Path(os.path.abspath(path)), prefer_raw)
        except OSError as error:
            raise CaptureError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
        if not captures:
            raise CaptureError(
                f"{path} holds no capture. Name a PROF_* or *_ascend_pt folder, a folder above some, "
                "a profiler database, trace_view.json, kernel_details.csv, or a .zip or .tar.gz of any of these."
            )
        for capture in captures:
            found.setdefault(capture.path.resolve(), capture)
    return sorted(found.values(), key=lambda capture: capture.path)


def unpack_captures(captures: list[Capture], scratch: Path) -> list[Capture]:
    """The list with each archive replaced by the captures that it holds. A broken archive fails later, and alone."""
    found = []
    for number, capture in enumerate(captures):
        found += _unpacked(capture, scratch / "archives" / str(number)) if capture.archive else [capture]
    return found


def _unpacked(packed: Capture, folder: Path) -> list[Capture]:
    folder /= str(archive_stem(packed.path))
    try:
        unpack(packed.path, folder)
        # The one file of an archive is read under any name, as if the user had named it.
        members = list(islice(folder.iterdir(), 2))
        places = members if len(members) == 1 and members[0].is_file() else list(_below(folder, 0, set()))
    except CaptureError as error:
        return [replace(packed, unpacked=folder, error=str(error))]
    empty = replace(packed, error=f"{packed.path} holds no capture. Archives inside an archive are not opened.")
    found = (describe(place, packed.prefers_raw) for place in places)
    return [replace(capture, archive=packed.path, unpacked=folder) for capture in found] or [empty]


def _captures_at(path: Path, prefer_raw: bool) -> list[Capture]:
    """A folder's archives are read only if it holds no other capture: often they were unpacked beside themselves."""
    if places := [] if archive_stem(path) else _places(path):
        return [describe(place, prefer_raw) for place in places]
    archives = [path] if archive_stem(path) else named(path, ARCHIVE)
    return [Capture("archive", archive, (archive,), (archive,), prefer_raw, archive=archive) for archive in archives]


def _places(path: Path) -> list[Path]:
    parents = [folder for folder in path.parents[:_LEVELS_INSIDE] if os.access(folder, os.R_OK)]
    for folder in reversed(parents):
        if _owns(folder, folder / path.relative_to(folder).parts[0]):
            return [folder]
    if not path.is_dir():
        return [path] if path.is_file() else []
    return [] if any(map(is_result, parents)) else list(_below(path, 0, set()))


def _owns(folder: Path, child: Path) -> bool:
    """Whether `folder` is a capture that `child` is a part of, and not just a place where both were put."""
    if is_prof(folder):
        return True
    if re.fullmatch(_FRAMEWORK_PART, child.name):
        return _is_framework(folder)
    if folder.name in (FRAMEWORK_OUTPUT, MSPROF_OUTPUT):
        return child.is_file() and _is_export(folder)
    if not re.fullmatch(f"{_MAIN_FILE}|{REPORTS}", child.name, re.IGNORECASE) or (folder / FRAMEWORK_OUTPUT).is_dir():
        return False
    return _is_export(folder) and bool(named(folder, f"{REPORTS}|{FRAMEWORK_INFO}"))


def _is_framework(folder: Path) -> bool:
    has_name = folder.name.endswith(("_ascend_pt", "_ascend_ms")) or (folder / "profiler_metadata.json").exists()
    if (folder / FRAMEWORK_OUTPUT).is_dir():
        return has_name or bool(named(folder, FRAMEWORK_INFO))
    if len(named(folder, FRAMEWORK_INFO)) == 1:
        return len(inner_profs(folder)) <= 1 and len(named(folder, DATABASE)) <= 1
    return (has_name and len(inner_profs(folder)) == 1) or bool(framework_streams(folder / FRAMEWORK))


def _is_export(folder: Path) -> bool:
    """Whether the files in a folder are one run's output, and not several lone files."""
    databases = named(folder, DATABASE)
    if folder.name in (FRAMEWORK_OUTPUT, MSPROF_OUTPUT):
        return bool(named(folder, f"{_MAIN_FILE}|{REPORTS}"))
    if len(databases) > 1 or inner_profs(folder):
        return False
    if named(folder, REPORTS):
        return bool(named(folder, _MAIN_FILE)) or len(named(folder, REPORTS)) > 1
    has_both = bool(named(folder, TRACE) and named(folder, KERNELS)) and not databases
    return has_both or bool(named(folder, FRAMEWORK_INFO) and named(folder, _MAIN_FILE))


def _below(folder: Path, depth: int, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen or is_result(folder):
        return
    if depth > MAX_FOLDER_DEPTH:
        raise CaptureError(
            f"{folder} lies more than {MAX_FOLDER_DEPTH} folders deep. Name a folder nearer the captures."
        )
    seen.add(folder.resolve())
    if is_prof(folder):
        yield folder
        return
    is_framework = _is_framework(folder)
    deeper = [
        place
        for child in sorted(folder.iterdir())
        if child.is_dir() and not child.name.startswith(".") and child.name not in ("__MACOSX", "lost+found")
        if not (is_framework and re.fullmatch(_FRAMEWORK_PART, child.name))
        for place in _below(child, depth + 1, seen)
    ]
    if is_framework:
        # Metadata without any data, above other captures, is a stray file.
        yield from [folder] if not deeper or locate(folder).has_data else []
    else:
        yield from [folder] if _is_export(folder) else named(folder, _LONE_FILE)
    yield from deeper
