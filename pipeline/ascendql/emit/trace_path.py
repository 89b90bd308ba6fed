"""The critical path as a track of the trace. It needs all ranks, so it is added to traces that are already written."""

import json
import mmap
import shutil
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from ascendql.emit.trace import CLOSING, opening
from ascendql.engine.session import records
from ascendql.result.connection import borrow_views
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging
from ascendql.result.stages import Row

# Each trace's own ids are small, and a trace of one capture can take this one without being read.
_PID = 1_000_000
# The text of a capture cannot hold this, as JSON escapes its quotes.
_OPENING = '{"cat":"critical_path","ph":"M",'
# Named unlike those of the slices of tasks and calls, so that a query for these finds each once.
_ARGUMENTS = {"step_id": "path_step", "task_uid": "path_task", "op_uid": "path_call"}


def path_stretches(out: Path) -> dict[str, list[Row]]:
    """The rows of `critical_path` by capture, in the order of device and time."""
    with borrow_views(out, ["critical_path"]) as connection:
        rows = records(connection, "FROM critical_path ORDER BY capture_id, device_id, start_ns")
    return {capture_id: list(own) for capture_id, own in groupby(rows, lambda row: row["capture_id"])}


def path_events(stretches: Sequence[Row], origin_ns: int, pid: int, label: str | None = None) -> list[str]:
    """A process with a thread per device, whose ids follow `pid`."""

    def named(name: str, ids: str, text: str) -> str:
        return f'{_OPENING}{ids},"name":"{name}","args":{{"name":{json.dumps(text)}}}}}'

    events = [named("process_name", f'"pid":{pid}', f"{label or ''} Critical path".strip())] if stretches else []
    for tid, (device_id, rows) in enumerate(groupby(stretches, lambda row: row["device_id"]), pid + 1):
        ids, free_ns = f'"pid":{pid},"tid":{tid}', origin_ns
        events.append(named("thread_name", ids, f"Critical path (NPU {device_id})"))
        for row in rows:
            # The paths of two steps can overlap where they end on different ranks, but the slices of a thread must not.
            start_ns, free_ns = max(free_ns, row["start_ns"]), max(free_ns, row["start_ns"] + row["duration_ns"])
            if free_ns > start_ns:
                name = json.dumps(row["kind"] + (f": {row['name']}" if row["name"] else ""))
                arguments = json.dumps({shown: row[key] for key, shown in _ARGUMENTS.items() if row[key] is not None})
                times = f'"ts":{_micros(start_ns - origin_ns)},"dur":{_micros(free_ns - start_ns)}'
                events.append(f'{{"ph":"X",{ids},{times},"name":{name},"cat":"critical_path","args":{arguments}}}')
    return events


def add_path_tracks(place: Staging, entries: Iterable[CaptureEntry], max_size: int) -> None:
    """Add each capture's stretches to its trace or, if that is split or would get too large, as one more part."""
    traces = {entry.capture_id: (entry, [f for f in entry.files if f.startswith("trace/")]) for entry in entries}
    stretches = path_stretches(place.new) if any(files for _, files in traces.values()) else {}
    for capture_id, (entry, files) in traces.items():
        if not files:
            continue
        trace = place.new / files[0]
        with trace.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
            origin_ns = json.loads(text.readline() + b"]}")["otherData"]["origin_ns"]
            earlier_track = text.rfind(f',\n{_OPENING}"pid":{_PID},"name"'.encode()) if entry.reused else -1
            size = earlier_track if earlier_track >= 0 else len(text) - len(CLOSING)
        events = path_events(stretches.get(capture_id, []), origin_ns, _PID)
        ending = "".join(f",\n{event}" for event in events) + CLOSING
        if events and (len(files) > 1 or size + len(ending) > max_size):
            alone = opening(origin_ns) + ",\n".join(events) + CLOSING
            trace.with_name(f"{capture_id}.part{len(files) + 1}.json").write_text(alone, encoding="utf-8")
            ending = CLOSING
        if ending != CLOSING or earlier_track >= 0:
            if entry.reused:
                # It is a link into the present result, which must stay as it is until the new one is whole.
                Path(shutil.copyfile(trace, place.scratch / "trace.json")).replace(trace)
            with trace.open("r+b") as tail:
                tail.seek(size)
                tail.write(ending.encode())
                tail.truncate()


def _micros(ns: int) -> str:
    return f"{ns // 1000}.{ns % 1000:03d}"
