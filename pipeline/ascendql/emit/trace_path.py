"""The critical path as a track of the trace. It needs all ranks, so it is added to traces that are already written."""

import json
import mmap
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from ascendql.emit.trace import CLOSING, opening
from ascendql.emit.trace_binary import SUFFIX
from ascendql.engine.session import records
from ascendql.result.connection import borrow_views
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging
from ascendql.result.stages import Row

# Each trace's own ids are small, and a trace of one capture can take this one without being read.
_PID = 1_000_000
_CATEGORY = "critical_path"
# The text of a capture cannot hold this, as JSON escapes its quotes.
_OPENING = '{"cat":"critical_path","ph":"M",'
# Named unlike those of the slices of tasks and calls, so that a query for these finds each once.
_ARGUMENTS = {"step_id": "path_step", "task_uid": "path_task", "op_uid": "path_call"}
# Start and end in ns from the origin, name and arguments.
_Slice = tuple[int, int, str, dict[str, int]]


def path_stretches(out: Path) -> dict[str, list[Row]]:
    """The rows of `critical_path` by capture, in the order of device and time."""
    with borrow_views(out, ["critical_path"]) as connection:
        rows = records(connection, "FROM critical_path ORDER BY capture_id, device_id, start_ns")
    return {capture_id: list(own) for capture_id, own in groupby(rows, lambda row: row["capture_id"])}


def path_events(stretches: Sequence[Row], origin_ns: int, pid: int, label: str | None = None) -> list[str]:
    """A process with a thread per device, whose ids follow `pid`."""

    def named(name: str, ids: str, text: str) -> str:
        return f'{_OPENING}{ids},"name":"{name}","args":{{"name":{json.dumps(text)}}}}}'

    events = [named("process_name", f'"pid":{pid}', _process_name(label))] if stretches else []
    for tid, (thread_name, slices) in enumerate(_threads(stretches, origin_ns), pid + 1):
        ids = f'"pid":{pid},"tid":{tid}'
        events.append(named("thread_name", ids, thread_name))
        for start_ns, end_ns, name, arguments in slices:
            times = f'"ts":{_micros(start_ns)},"dur":{_micros(end_ns - start_ns)}'
            about = f'"name":{json.dumps(name)},"cat":"{_CATEGORY}","args":{json.dumps(arguments)}'
            events.append(f'{{"ph":"X",{ids},{times},{about}}}')
    return events


def path_packets(stretches: Sequence[Row], origin_ns: int, pid: int, label: str | None = None) -> list[bytes]:
    """`path_events` in the binary format."""
    from ascendql.emit.trace_packets import process_packet, slice_packets, thread_packet

    packets = [process_packet(pid, _process_name(label))] if stretches else []
    for tid, (thread_name, slices) in enumerate(_threads(stretches, origin_ns), pid + 1):
        packets.append(thread_packet(pid, tid, thread_name))
        packets += (slice_packets(tid, (start, end), name, _CATEGORY, shown) for start, end, name, shown in slices)
    return packets


def add_path_tracks(place: Staging, entries: Iterable[CaptureEntry], max_size: int) -> None:
    """Add each capture's stretches to its traces."""
    traces = [(entry, [place.new / f for f in entry.files if f.startswith("trace/")]) for entry in entries]
    stretches = path_stretches(place.new) if any(files for _, files in traces) else {}
    for entry, files in traces:
        own = stretches.get(entry.capture_id, [])
        if parts := [file for file in files if file.suffix != SUFFIX]:
            _add_events(place, entry, parts, own, max_size)
        for file in set(files) - set(parts):
            _add_packets(place, entry, file, own)


def _add_events(place: Staging, entry: CaptureEntry, parts: list[Path], stretches: list[Row], max_size: int) -> None:
    """If the trace is split or would get too large, the stretches are one more part."""
    trace = parts[0]
    with trace.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        origin_ns = json.loads(text.readline() + b"]}")["otherData"]["origin_ns"]
        earlier_track = text.rfind(f',\n{_OPENING}"pid":{_PID},"name"'.encode()) if entry.reused else -1
        size = earlier_track if earlier_track >= 0 else len(text) - len(CLOSING)
    events = path_events(stretches, origin_ns, _PID)
    ending = "".join(f",\n{event}" for event in events) + CLOSING
    if events and (len(parts) > 1 or size + len(ending) > max_size):
        alone = opening(origin_ns) + ",\n".join(events) + CLOSING
        trace.with_name(f"{entry.capture_id}.part{len(parts) + 1}.json").write_text(alone, encoding="utf-8")
        ending = CLOSING
    if ending != CLOSING or earlier_track >= 0:
        _replace_tail(place, entry, trace, size, ending.encode())


def _add_packets(place: Staging, entry: CaptureEntry, trace: Path, stretches: list[Row]) -> None:
    from ascendql.emit.trace_packets import process_packet

    with trace.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as packets:
        # The text of a capture cannot hold this packet either: the bytes of its pid are not UTF-8.
        earlier_track = packets.rfind(process_packet(_PID, _process_name(None))) if entry.reused else -1
        size = earlier_track if earlier_track >= 0 else len(packets)
    if stretches or earlier_track >= 0:
        _replace_tail(place, entry, trace, size, b"".join(path_packets(stretches, 0, _PID)))


def _replace_tail(place: Staging, entry: CaptureEntry, trace: Path, size: int, tail: bytes) -> None:
    if entry.reused:
        # It is a link into the present result, which must stay as it is until the new one is whole.
        Path(shutil.copyfile(trace, place.scratch / "trace.copy")).replace(trace)
    with trace.open("r+b") as file:
        file.seek(size)
        file.write(tail)
        file.truncate()


def _process_name(label: str | None) -> str:
    return f"{label or ''} Critical path".strip()


def _threads(stretches: Sequence[Row], origin_ns: int) -> Iterator[tuple[str, list[_Slice]]]:
    """Per device, the name of its thread and its slices."""
    for device_id, rows in groupby(stretches, lambda row: row["device_id"]):
        slices, free_ns = [], origin_ns
        for row in rows:
            # The paths of two steps can overlap where they end on different ranks, but the slices of a thread must not.
            start_ns, free_ns = max(free_ns, row["start_ns"]), max(free_ns, row["start_ns"] + row["duration_ns"])
            if free_ns > start_ns:
                name = row["kind"] + (f": {row['name']}" if row["name"] else "")
                arguments = {shown: row[key] for key, shown in _ARGUMENTS.items() if row[key] is not None}
                slices.append((start_ns - origin_ns, free_ns - origin_ns, name, arguments))
        yield f"Critical path (NPU {device_id})", slices


def _micros(ns: int) -> str:
    return f"{ns // 1000}.{ns % 1000:03d}"
