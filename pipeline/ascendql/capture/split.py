"""Opens a PROF_* folder whose tables are split over `host/sqlite` and `device_N/sqlite`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ascendql.capture.database import Database
from ascendql.capture.metadata import read_json
from ascendql.capture.model import Capture, Reading, Workspace
from ascendql.capture.prof_metadata import Part, find_parts, read_prof_metadata
from ascendql.capture.raw.streams import has_slices
from ascendql.capture.scan import Scan, find_scan, scan_loaders
from ascendql.errors import CaptureError
from ascendql.loaders import rows_loader


def has_tables(root: Path) -> bool:
    return any(_databases(part) for part in find_parts(root))


def describe_split(root: Path) -> Capture:
    parts = find_parts(root)
    metadata = tuple(part.file(name) for part in parts for name in ("info.json", "start_info"))
    files = tuple(path for part in parts for folder in (part.path, part.path / "sqlite") for path in _files(folder))
    return Capture("sqlite", root, metadata, files)


def read_split(root: Path, workspace: Workspace) -> Reading:
    parts = [part for part in find_parts(root) if part.device_id not in workspace.skipped]
    for part in parts:
        _require_decoded(root, part)
    facts, devices = read_prof_metadata(parts)
    scans = {part.device_id: _find_scans(part, workspace) for part in parts}
    wanted: dict[int | None, set[str]] = {None: set()}
    for device in devices:
        device_id = int(str(device["device_id"]))
        wanted[device_id] = _choose_routes(scans[device_id], workspace)
        wanted[None] |= wanted[device_id]
        device["tasks_source"] = "stored" if "stored_tasks" in wanted[device_id] else "derived"
        device["comm_source"] = "stored" if "stored_comm" in wanted[device_id] else "derived"
    chosen = [
        scan
        for device_id, found in scans.items()
        for scan in found
        if scan.source.only_if is None or scan.source.only_if in wanted[device_id]
    ]
    counter_names = [
        {"device_id": scan.database.device_id, "position": position, "name": column.name}
        for scan in chosen
        for position, column in enumerate(scan.rest, 1)
    ]
    loaders = scan_loaders(chosen, workspace) | {"src_metric_names": rows_loader(counter_names)}
    return Reading(facts, devices, loaders)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.is_file())


def _databases(part: Part) -> list[Path]:
    return [path for path in _files(part.path / "sqlite") if path.suffix == ".db"]


def _require_decoded(root: Path, part: Part) -> None:
    if _databases(part):
        return
    if has_slices(part):
        raise CaptureError(
            f"{part.path} has raw slices but no sqlite/ folder with databases, and the capture cannot be read by its "
            f"slices alone.\nMake its tables on a machine with CANN: msprof --export=on --output={root}",
            part.device_id,
        )
    if not (part.path / "sqlite").is_dir():
        raise CaptureError(
            f"{part.path} has no sqlite/ folder and no slices in data/, so nothing was recorded there.\n"
            "Check that the program ran on it while the profiler was on, and that the whole folder was copied.",
            part.device_id,
        )


def _find_scans(part: Part, workspace: Workspace) -> list[Scan]:
    versions = _versions(part)

    @cache
    def database(name: str) -> Database:
        label = f"{part.path.name}/sqlite/{name}"
        return Database(part.path / "sqlite" / name, label, workspace.scratch, part.device_id, versions)

    side = "host/" if part.device_id is None else "device/"
    found = (
        find_scan(source, database(file.removeprefix(side)))
        for source in workspace.sources.values()
        for file in source.files
        if source.group == "sqlite" and file.startswith(side)
    )
    return [scan for scan in found if scan]


def _versions(part: Part) -> str:
    """An unknown layout comes from a pairing of CANN and driver, so the message about it names both."""
    info = read_json(part.file("info.json"))
    names = {"drvVersion": "driver", "cannVersion": "CANN", "version": "profiler"}
    known = ", ".join(f"{name} version {info[key]}" for key, name in names.items() if info.get(key))
    return f" ({known})" if known else ""


def _choose_routes(scans: list[Scan], workspace: Workspace) -> set[str]:
    """Take the vendor's derived tables where a device has whole ones; else they are derived again from the logs."""
    by_name: Mapping[str, Scan] = {scan.source.stage.name: scan for scan in scans}
    stored = by_name.get("src_ascend_task")
    partial = stored is not None and _is_left_over(stored)
    redo = partial and any(scan.source.only_if == "derived_tasks" for scan in scans)
    if stored and partial:
        outcome = "tasks were derived from the device log" if redo else "other iterations may be missing"
        message = f"{stored.database.label} is left over from an export of some iterations; {outcome}."
        workspace.notes.add("partial_export", message, device_id=stored.database.device_id)
    return {
        f"{'stored' if source in by_name and not redo else 'derived'}_{route}"
        for route, source in (("tasks", "src_ascend_task"), ("comm", "src_comm_task"), ("kfc", "src_kfc_task"))
    }


def _is_left_over(stored: Scan) -> bool:
    """An export of chosen iterations numbers every row; a whole one leaves tasks outside any model at -1."""
    return "index_id" in stored.columns and not stored.database.query(
        f"SELECT 1 FROM {stored.table} WHERE index_id IS NULL OR index_id < 1 LIMIT 1"
    )
