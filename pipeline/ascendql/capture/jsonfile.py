"""Fills a source from a trace, event by event."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ascendql.capture.model import Workspace
from ascendql.capture.textfile import utf8_copy
from ascendql.engine.quoting import file_pattern
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError

MAX_EVENT_BYTES = 16 << 20
# How many opening braces from the end of a trace are tried as the start of its last whole event.
_MAX_TRIES = 200
_ARRAY_START = re.compile(rb'\s*(\{.*?"traceEvents"\s*:\s*)?(?=\[)', re.DOTALL)


def load_trace(paths: Sequence[Path], workspace: Workspace, cursor: Connection, stage: Stage) -> bool:
    create_empty(cursor, stage.name, stage.columns)
    for path in paths:
        with utf8_copy(path, workspace) as copy:
            is_whole = _close_array(path, copy)
            events = scalar(
                cursor,
                f"""INSERT INTO {stage.name} BY NAME SELECT unnest(event_fields(parts, ts, ts_ns)) FROM (
                    SELECT *, event_time(ts) AS ts_ns FROM (
                        SELECT event_parts(json) AS parts, event_ts(json) AS ts FROM read_json_objects(
                            {file_pattern(copy)}, format = 'array', maximum_object_size = {MAX_EVENT_BYTES},
                            hive_partitioning = false)))""",
            )
        if not is_whole:
            workspace.notes.add(
                "cut_off_trace",
                f"{path} was cut off (truncated) after {events:,} events, so the results are incomplete. "
                "Copy it again, or export the capture again.",
            )
    _note_bad_times(paths[0], workspace, cursor, stage)
    return bool(scalar(cursor, f"UPDATE {stage.name} SET row_id = rowid + 1"))


def _note_bad_times(path: Path, workspace: Workspace, cursor: Connection, stage: Stage) -> None:
    query = f"SELECT count(ts_ns), count(bad_ts), min(bad_ts) FROM {stage.name}"
    ((good, bad, example),) = cursor.execute(query).fetchall()
    message = f"{path} has the timestamp {example}, which is not a time in microseconds with all its digits."
    if bad > good:
        raise CaptureError(f"{message} Use the file as the profiler wrote it.")
    workspace.notes.add("values_not_numeric", f"{message} Such events have no time.", bad)


def _close_array(path: Path, copy: Path) -> bool:
    """Cut the copy down to a JSON array of whole events. Return False if the trace was cut off.

    DuckDB refuses an array that ends inside an event, and takes one that ends after a comma for complete.
    """
    with copy.open("r+b") as file:
        start = _ARRAY_START.match(file.read(MAX_EVENT_BYTES))
        if not start:
            raise CaptureError(f"{path} is not a trace: it is empty, or holds no JSON array of trace events.")
        file.seek(0)
        file.write(b" " * start.end())
        tail_at = file.seek(max(file.seek(0, os.SEEK_END) - MAX_EVENT_BYTES, 0))
        # One character a byte, so that positions in the text are positions in the file.
        tail = file.read().decode("latin-1")
        end = _last_event_end(tail)
        if end is None:
            raise CaptureError(
                f"{path} ends without a whole trace event: it has none, it was cut off (truncated) in its first, "
                f"or its last is larger than the limit of {MAX_EVENT_BYTES >> 20} MiB."
            )
        file.seek(tail_at + end)
        file.write(b"]")
        file.truncate()
    return _decode(f"[0{tail[end:]}", 0) is not None


def _last_event_end(tail: str) -> int | None:
    for brace in islice(re.finditer(r"\{", tail[::-1]), _MAX_TRIES):
        decoded = _decode(tail, len(tail) - brace.end())
        if decoded and isinstance(decoded[0], dict) and "ph" in decoded[0]:
            return decoded[1]
    return None


def _decode(text: str, start: int) -> tuple[object, int] | None:
    """The JSON value that begins at `start`, and where it ends."""
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder().raw_decode(text, start)
    return None
