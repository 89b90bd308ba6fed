"""The smaller files beside a database or text export. One that cannot be read costs only its own data."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ascendql.capture.database import Database
from ascendql.capture.layout import Layout
from ascendql.capture.model import Notes, Workspace
from ascendql.capture.prof_metadata import find_parts, read_prof_metadata
from ascendql.capture.scan import Scan, find_scan, scan_loaders
from ascendql.engine.quoting import identifier
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError


@contextmanager
def doing_without(notes: Notes) -> Iterator[None]:
    """Turn a file's error into a warning in `quality`."""
    try:
        yield
    except CaptureError as error:
        notes.add("file_unreadable", f"{error} The rest of the capture was used without it.")


def optional(loader: Loader, notes: Notes) -> Loader:
    return Loader(partial(_load_or_note, loader, notes))


def _load_or_note(loader: Loader, notes: Notes, cursor: Connection, stage: Stage) -> bool:
    with doing_without(notes):
        return loader.load(cursor, stage)
    cursor.execute(f"DROP TABLE IF EXISTS {identifier(stage.name)}")
    return False


def read_prof(layout: Layout, notes: Notes) -> tuple[dict[str, object], list[dict[str, object]]]:
    """The facts and devices of the PROF_* folder that an export was made from, where it still has its metadata."""
    parts = [part for part in find_parts(layout.prof) if part.file("info.json").exists()] if layout.prof else []
    if parts:
        with doing_without(notes):
            facts, devices = read_prof_metadata(parts)
            return facts | {"is_minimal": facts["level"] == 0}, devices
    return {}, []


def find_scans(database: Database, role: str, workspace: Workspace) -> list[Scan]:
    """The scans of all sources whose `files` name this role."""
    found = (find_scan(source, database) for source in workspace.sources.values() if role in source.files)
    return [scan for scan in found if scan]


def companion_loaders(output: Path | None, workspace: Workspace) -> dict[str, Loader]:
    loaders: dict[str, Loader] = {}
    if output:
        with doing_without(workspace.notes):
            database = Database(output / "analysis.db", "analysis.db", workspace.scratch)
            loaders = scan_loaders(find_scans(database, "analysis.db", workspace), workspace.notes)
    return {name: optional(loader, workspace.notes) for name, loader in loaders.items()}
