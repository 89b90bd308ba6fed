"""The smaller files beside a database or text export. One that cannot be read costs only its own data."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ascendql.capture.csvfile import CsvTable
from ascendql.capture.database import Database
from ascendql.capture.jsonfile import load_document
from ascendql.capture.layout import Layout, newest_export
from ascendql.capture.model import Notes, Workspace
from ascendql.capture.prof_metadata import find_parts, read_prof_metadata
from ascendql.capture.scan import Scan, find_scan, scan_loaders
from ascendql.engine.quoting import identifier
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError, DatabaseError


@contextmanager
def doing_without(notes: Notes) -> Iterator[None]:
    """Turn a file's error into a warning in `quality`. A broken database also makes the capture partial."""
    try:
        yield
    except CaptureError as error:
        notes.add("file_unreadable", f"{error} The rest of the capture was used without it.")
        if isinstance(error, DatabaseError):
            notes.errors.add(str(error))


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


def companion_loaders(layout: Layout, workspace: Workspace) -> dict[str, Loader]:
    if not layout.output:
        return {}
    loaders: dict[str, Loader] = {}
    with doing_without(workspace.notes):
        database = Database(layout.output / "analysis.db", "analysis.db", workspace.scratch)
        loaders = scan_loaders(find_scans(database, "analysis.db", workspace), workspace)
    for name, source in workspace.sources.items():
        stands_in = source.instead_of is not None and source.instead_of not in loaders
        if (stands_in or source.only_if == layout.kind) and (paths := newest_export(layout.output, source.files[0])):
            is_csv = paths[0].suffix == ".csv"
            load = CsvTable(source, paths, workspace).load if is_csv else partial(load_document, paths[0], workspace)
            loaders[name] = Loader(load)
    return {name: optional(loader, workspace.notes) for name, loader in loaders.items()}
