"""`trace/<capture>.pftrace`: the trace in Perfetto's binary format. Its times are ns since the epoch."""

from pathlib import Path

from ascendql.emit.target import Target
from ascendql.engine.arrow import arrow_relation
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, records, scalar

SUFFIX = ".pftrace"
BINARY_TABLES = ("trace_extent", "trace_tracks", "trace_readings", "trace_marks")
# Perfetto asks that a compressed packet stay below 512 kB.
_MARKS_PER_PACKET = 32_768


def binary_sinks(target: Target) -> list[Sink]:
    def write(cursor: Connection) -> None:
        if scalar(cursor, "SELECT events FROM trace_extent"):
            append_packets(cursor, target.file("trace", target.capture_id + SUFFIX))

    return [Sink("trace/perfetto", BINARY_TABLES, write)]


def append_packets(cursor: Connection, path: Path, offset_ns: int = 0) -> None:
    """Add the tracks and events of one capture, whose clock is `offset_ns` ahead of the trace's."""
    # Arrow's functions take long to import, and most runs do not need them.
    from ascendql.emit import trace_packets as packets

    tracks = records(cursor, "SELECT pid, tid, process_name, thread_name FROM trace_tracks ORDER BY tid")
    counters = records(cursor, "SELECT DISTINCT pid, track_id, name FROM trace_readings ORDER BY track_id")
    processes = {track["pid"]: track["process_name"] for track in tracks}
    names = [
        packets.order_packet(),
        *(packets.process_packet(pid, name, pid) for pid, name in processes.items()),
        *(packets.thread_packet(t["pid"], t["tid"], t["thread_name"], t["tid"]) for t in tracks if t["thread_name"]),
        *(packets.counter_packet(**counter) for counter in counters),
    ]
    # At one instant the host comes first, as arrows leave it. On a track the ends do, then the outermost slice.
    marks = f"""SELECT * REPLACE (time_ns - {offset_ns} AS time_ns) FROM trace_marks
        ORDER BY time_ns, track_id, height DESC NULLS FIRST"""
    with path.open("ab") as file:
        file.write(packets.compressed(b"".join(names)))
        for batch in arrow_relation(cursor, marks).to_arrow_reader(_MARKS_PER_PACKET):
            file.write(packets.compressed(packets.mark_packets(batch, sequence=tracks[0]["tid"])))
