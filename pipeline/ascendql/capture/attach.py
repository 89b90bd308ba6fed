"""Opens a capture of any kind, and says how each source table is filled from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ascendql.capture.framework import read_or_note, with_framework
from ascendql.capture.layout import REPORT_DATABASE, Layout, locate, named
from ascendql.capture.model import Capture, Notes, Reading, Workspace
from ascendql.capture.raw.framework import with_raw_framework
from ascendql.capture.raw.prof import missing_tables, read_raw, with_further_slices
from ascendql.capture.scan import load_sqlite_extension
from ascendql.capture.screen import screened
from ascendql.capture.split import has_tables, read_split
from ascendql.capture.text import read_text
from ascendql.capture.unified import read_unified
from ascendql.engine.quoting import Columns, literal
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.errors import CaptureError
from ascendql.loaders import Rows, late_rows_loader, rows_loader


def _read_prof(layout: Layout, workspace: Workspace) -> Reading:
    assert layout.prof
    return with_further_slices(read_split(layout.prof, workspace), layout.prof, workspace)


def _read_slices(layout: Layout, workspace: Workspace) -> Reading:
    return read_raw(layout.prof, workspace, bool(layout.framework)) if layout.prof else Reading({}, [], {})


READERS: Mapping[str, Callable[[Layout, Workspace], Reading]] = {
    "raw": _read_slices,
    "sqlite": _read_prof,
    "unified": read_unified,
    "text": read_text,
}
# The macros that the readers of text files call.
READER_MACROS = ("event_fields", "event_parts", "event_ts", "event_time", "typed_number", "is_total_word")


@dataclass(frozen=True)
class Attached:
    capture_id: str
    reading: Reading
    loaders: dict[str, Loader]

    def stamp(self, name: str, columns: Columns) -> str:
        """The SQL of `capture_id` or `rank`. A row without a device has the capture's rank, if there is just one."""
        if name == "capture_id":
            return literal(self.capture_id)
        ranks = {device["device_id"]: device.get("rank") for device in self.reading.devices}
        distinct = set(ranks.values()) or {self.reading.facts.get("rank")}
        if len(distinct) == 1:
            return "NULL" if None in distinct else str(distinct.pop())
        known = " ".join(f"WHEN {device} THEN {rank}" for device, rank in ranks.items() if rank is not None)
        return f"CASE device_id {known} END" if "device_id" in columns else "NULL"


def attach(connection: Connection, capture: Capture, capture_id: str, workspace: Workspace) -> Attached:
    if capture.error:
        raise CaptureError(capture.error)
    layout = locate(capture.path, capture.prefers_raw)
    if layout.kind not in ("raw", "text") or named(layout.output, REPORT_DATABASE):
        load_sqlite_extension(connection)
    for unused in layout.unused_profs:
        message = f"{unused} was not read: of several PROF_* folders only the last is. Move it out to analyse it too."
        workspace.notes.add("prof_folder_unused", message)
    _note_choice(capture, layout, workspace.notes)
    reading = READERS[layout.kind](layout, workspace)
    if layout.framework:
        # If this file is broken, with_framework says so.
        info = read_or_note(layout.profiler_info, Notes())
        reading = with_raw_framework(reading, layout.framework, info, workspace)
    reading = with_framework(reading, layout, workspace.notes)
    facts = {"capture_id": capture_id, "path": capture.shown(capture.path), "input_kind": capture.kind, **reading.facts}

    def notes() -> Rows:
        return [row | {"message": capture.shown(row["message"])} for row in workspace.notes.rows()]

    loaders = {
        **{
            name: screened(load, workspace.sources.get(name), workspace.notes) for name, load in reading.loaders.items()
        },
        "src_capture": rows_loader([facts]),
        "src_devices": rows_loader(reading.devices),
        "src_notes": late_rows_loader(notes, after=tuple(reading.loaders)),
    }
    return Attached(capture_id, reading, loaders)


def _note_choice(capture: Capture, layout: Layout, notes: Notes) -> None:
    """Say so where the form that is read is not the one that a user would expect."""
    if capture.broken_tables:
        notes.add("tables_broken", f"The raw slices were read in place of the tables. {capture.broken_tables}")
    elif capture.prefers_raw:
        if layout.kind != "raw" and not layout.framework:
            notes.add("no_raw_input", "--input raw was given, but the capture has no slices that ascendql decodes.")
    elif layout.kind == "raw" and layout.prof and has_tables(layout.prof):
        absent = ", ".join(missing_tables(layout.prof))
        notes.add("tables_missing", f"The raw slices were read in place of the tables, which lack {absent}.")
