"""Reads communication.json and communication_matrix.json into the rows that analysis.db has of the same reports."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from ascendql.capture.metadata import dig, members
from ascendql.capture.model import Workspace
from ascendql.capture.sources import KINDS, Source
from ascendql.capture.textfile import naming_reader_errors, utf8_copy
from ascendql.engine.quoting import file_pattern, identifier, literal
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError

_TIMES, _BANDWIDTHS = "Communication Time Info", "Communication Bandwidth Info"
Rows = Iterator[tuple[str, dict[str, object]]]


def report_loaders(path: Path, rows_of: Callable[[Any], Rows], workspace: Workspace) -> dict[str, Loader]:
    """Both files nest step, class of call and "name@group". `rows_of` turns such an entry into rows of sources."""
    folder, files = Path(tempfile.mkdtemp(dir=workspace.scratch)), {}
    document = _parse(path, workspace)
    with ExitStack() as stack:
        for step in members(document):
            entries = (item for kind in members(document, step) for item in members(document, step, kind).items())
            for title, entry in entries:
                name, _, group = title.partition("@")
                for source, row in rows_of(entry):
                    if source not in files:
                        files[source] = stack.enter_context((folder / source).open("w", encoding="utf-8"))
                    row |= {"step": step, "hccl_op_name": name, "group_name": group or None}
                    print(json.dumps(row), file=files[source])
    return {name: Loader(partial(_load, workspace.sources[name], path, folder / name)) for name in files}


def call_rows(entry: Any) -> Rows:
    entry = json.loads(entry.text) if isinstance(entry, _Packed) else entry
    # "Elapse Time(ms)" is the column elapse_time.
    times = {title.partition("(")[0].lower().replace(" ", "_"): time for title, time in members(entry, _TIMES).items()}
    yield "src_report_times", times
    for transport, figures in members(entry, _BANDWIDTHS).items():
        counts = [dig(sizes, 0) for sizes in members(figures, "Size Distribution").values()]
        count = sum(count for count in counts if isinstance(count, int | float))
        yield "src_report_bandwidths", _transit(figures) | {"transport_type": transport, "count": count}


def link_rows(entry: Any) -> Rows:
    for link, figures in members(entry).items():
        source, _, destination = link.partition("-")
        ends = {"src_rank": source, "dst_rank": destination, "transport_type": dig(figures, "Transport Type")}
        yield "src_report_matrix", _transit(figures) | ends


def _transit(figures: Any) -> dict[str, object]:
    return {"transit_size": dig(figures, "Transit Size(MB)"), "transit_time": dig(figures, "Transit Time(ms)")}


class _Packed:
    """A call's entry as text. As dictionaries, the entries of a large file would take several times its size."""

    __slots__ = ("text",)

    def __init__(self, entry: dict[str, Any]) -> None:
        self.text = json.dumps(entry, separators=(",", ":"), default=lambda nested: None)


def _parse(path: Path, workspace: Workspace) -> Any:
    with utf8_copy(path, workspace) as copy:
        try:
            return json.loads(
                copy.read_text("utf-8"), object_hook=lambda item: _Packed(item) if _TIMES in item else item
            )
        except (ValueError, RecursionError):
            raise CaptureError(f"{path} is cut off or not JSON. Copy it again, or export the capture again.") from None


def _load(source: Source, path: Path, lines: Path, cursor: Connection, stage: Stage) -> bool:
    create_empty(cursor, stage.name, stage.columns)
    as_text = ", ".join(f"{literal(name)}: 'VARCHAR'" for name in source.kinds)
    values = ", ".join(f"try_cast({identifier(n)} AS {KINDS[k]}) AS {identifier(n)}" for n, k in source.kinds.items())
    reader = f"read_ndjson({file_pattern(lines)}, columns = {{{as_text}}}, hive_partitioning = false)"
    with naming_reader_errors(path, lines):
        return bool(scalar(cursor, f"INSERT INTO {stage.name} BY NAME SELECT {values} FROM {reader}"))
