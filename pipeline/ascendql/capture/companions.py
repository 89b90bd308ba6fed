"""The smaller files beside a database or text export. If one cannot be read, the rest of the capture is used."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ascendql.capture.csvfile import CsvTable
from ascendql.capture.database import Database
from ascendql.capture.jsonreport import call_rows, link_rows, report_loaders
from ascendql.capture.layout import REPORT_DATABASE, Layout, named, newest_export
from ascendql.capture.model import Notes, Workspace
from ascendql.capture.prof_metadata import find_parts, read_prof_metadata
from ascendql.capture.scan import Scan, find_scan, scan_loaders
from ascendql.engine.quoting import identifier
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError, DatabaseError

# Each is read only if the report's database lacks the source that it stands for.
_JSON_REPORTS = (
    ("communication.json", "src_report_times", call_rows),
    ("communication_matrix.json", "src_report_matrix", link_rows),
)


@contextmanager
def doing_without(notes: Notes) -> Iterator[None]:
    """Turn a file's error into a warning in `quality`. A broken database also makes the capture partial."""
    try:
        yield
    except CaptureError as error:
        _note(error, notes)


def give_up(error: CaptureError, notes: Notes, cursor: Connection, stage: Stage) -> bool:
    """End the loading of a source whose file cannot be read: it stays empty."""
    _note(error, notes)
    cursor.execute(f"DROP TABLE IF EXISTS {identifier(stage.name)}")
    return False


def _note(error: CaptureError, notes: Notes) -> None:
    notes.add("file_unreadable", f"{error} The rest of the capture was used without it.")
    if isinstance(error, DatabaseError):
        notes.errors.add(str(error))


def _load_or_note(loader: Loader, notes: Notes, cursor: Connection, stage: Stage) -> bool:
    try:
        return loader.load(cursor, stage)
    except CaptureError as error:
        return give_up(error, notes, cursor, stage)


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
    for path in named(layout.output, REPORT_DATABASE):
        with doing_without(workspace.notes):
            database = Database(path, path.name, workspace.scratch)
            loaders = scan_loaders(find_scans(database, "analysis.db", workspace), workspace) | loaders
    for file, name, rows_of in _JSON_REPORTS:
        if name not in loaders and (paths := newest_export(layout.output, file)):
            with doing_without(workspace.notes):
                loaders = report_loaders(paths[0], rows_of, workspace) | loaders
    for name, source in workspace.sources.items():
        stands_in = source.instead_of is not None and source.instead_of not in loaders
        if (stands_in or source.only_if == layout.kind) and (paths := newest_export(layout.output, source.files[0])):
            loaders[name] = Loader(CsvTable(source, paths, workspace).load)
    return {name: Loader(partial(_load_or_note, loader, workspace.notes)) for name, loader in loaders.items()}
