"""Opens a capture of any kind, and says how each source table is filled from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ascendql.capture.framework import with_framework
from ascendql.capture.layout import Layout, locate, named
from ascendql.capture.model import Capture, Reading, Workspace
from ascendql.capture.scan import load_sqlite_extension
from ascendql.capture.split import read_split
from ascendql.capture.text import read_text
from ascendql.capture.unified import read_unified
from ascendql.engine.quoting import Columns, literal
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.loaders import late_rows_loader, rows_loader


def _read_prof(layout: Layout, workspace: Workspace) -> Reading:
    assert layout.prof
    return read_split(layout.prof, workspace)


READERS: Mapping[str, Callable[[Layout, Workspace], Reading]] = {
    "sqlite": _read_prof,
    "unified": read_unified,
    "text": read_text,
}
# The macros that the readers of text files call.
READER_MACROS = ("event_fields", "event_parts", "micros_as_ns", "is_blank_cell")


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
    layout = locate(capture.path)
    if layout.kind != "text" or named(layout.output, r"analysis\.db"):
        load_sqlite_extension(connection)
    for unused in layout.unused_profs:
        message = f"{unused} was not read: of several PROF_* folders only the last is. Move it out to analyse it too."
        workspace.notes.add("prof_folder_unused", message)
    reading = with_framework(READERS[layout.kind](layout, workspace), layout)
    facts = {"capture_id": capture_id, "path": str(capture.path), "input_kind": capture.kind, **reading.facts}
    loaders = {
        **reading.loaders,
        "src_capture": rows_loader([facts]),
        "src_devices": rows_loader(reading.devices),
        "src_notes": late_rows_loader(workspace.notes.rows, after=tuple(reading.loaders)),
    }
    return Attached(capture_id, reading, loaders)
