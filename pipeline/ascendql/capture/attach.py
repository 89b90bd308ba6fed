"""Opens a capture of any kind, and says how each source table is filled from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ascendql.capture.framework import with_framework
from ascendql.capture.layout import Layout, locate, named
from ascendql.capture.model import Capture, Reading, Workspace
from ascendql.capture.scan import load_sqlite_extension
from ascendql.capture.split import describe_split, read_split
from ascendql.capture.text import read_text
from ascendql.capture.unified import read_unified
from ascendql.engine.quoting import Columns, literal, select_rows
from ascendql.engine.run import Loader, query_loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage


def _read_prof(layout: Layout, workspace: Workspace) -> Reading:
    assert layout.prof
    return read_split(describe_split(layout.prof), workspace)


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
    reading = with_framework(READERS[layout.kind](layout, workspace), layout, workspace)
    facts = {"capture_id": capture_id, "path": str(capture.path), "input_kind": capture.kind, **reading.facts}

    def load_notes(cursor: Connection, stage: Stage) -> bool:
        return query_loader(select_rows(stage.columns, workspace.notes.rows())).load(cursor, stage)

    loaders = {
        **reading.loaders,
        "src_capture": query_loader(select_rows(workspace.sources["src_capture"].stage.columns, [facts])),
        "src_devices": query_loader(select_rows(workspace.sources["src_devices"].stage.columns, reading.devices)),
        "src_notes": Loader(load_notes, after=tuple(reading.loaders)),
    }
    return Attached(capture_id, reading, loaders)
