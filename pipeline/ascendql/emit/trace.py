"""`trace/<capture>.json` for Perfetto, which is split by time if it is too large. Each part opens on its own."""

import json
import math
from collections.abc import Iterator
from functools import partial
from itertools import count, pairwise
from pathlib import Path

from ascendql.emit.target import Target
from ascendql.emit.text_files import write_json_items
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, records, scalar

TRACE_TABLES = ("trace_extent", "trace_names", "trace_events")
CLOSING = "\n]}\n"
ALL_TIME = (0, 2**63 - 1)
# A guess on the high side; a part that still comes out too large is split again.
_BYTES_PER_EVENT = 140
# Below this a part would be mostly the names of its threads.
_FEWEST_EVENTS = 100


def trace_sinks(target: Target) -> list[Sink]:
    return [Sink("trace/json", TRACE_TABLES, partial(_write_trace, target))]


def opening(origin_ns: int) -> str:
    """Times count from `origin_ns`: as microseconds since the epoch they would not fit a double."""
    about = {"origin_ns": origin_ns, "origin": "ts counts microseconds from origin_ns, in ns since the epoch"}
    return f'{{"displayTimeUnit":"ns","otherData":{json.dumps(about)},"traceEvents":[\n'


def write_events(cursor: Connection, path: Path, span: tuple[int, int], prefix: str = "", suffix: str = "\n") -> None:
    within = "" if span == ALL_TIME else f"WHERE first_ns >= {span[0]} AND last_ns < {span[1]}"
    query = f"FROM trace_names UNION ALL SELECT event FROM trace_events {within}"
    write_json_items(cursor, query, path, prefix, suffix)


def _write_trace(target: Target, cursor: Connection) -> None:
    (extent,) = records(cursor, "FROM trace_extent")
    if not extent["events"]:
        return
    limit, numbers = target.options.trace_max_size, count(1)

    def write(span: tuple[int, int], size: int) -> Iterator[Path]:
        """Write the events of `span`, which take about `size` bytes, into as few parts as will hold them."""
        spans = _split(cursor, span, math.ceil(size / limit)) if size > limit else [span]
        for piece in spans:
            path = target.file("trace", f"{target.capture_id}.part{next(numbers)}.json")
            write_events(cursor, path, piece, opening(extent["origin_ns"]), CLOSING)
            written = path.stat().st_size
            if written > limit and (len(spans) > 1 or size <= limit):
                path.unlink()
                yield from write(piece, written * 11 // 10)
            else:
                yield path

    # Only a trace that is surely too large is split without first being tried whole.
    estimate = extent["events"] * _BYTES_PER_EVENT
    parts = list(write(ALL_TIME, estimate if estimate > 2 * limit else 0))
    for number, path in enumerate(parts, 1):
        path.rename(path.with_name(f"{target.capture_id}{f'.part{number}' if len(parts) > 1 else ''}.json"))


def _split(cursor: Connection, span: tuple[int, int], parts: int) -> list[tuple[int, int]]:
    """Up to `parts` spans with equally many slices."""
    starts = f"FROM trace_events WHERE first_ns >= {span[0]} AND first_ns < {span[1]}"
    ((events, first),) = cursor.execute(f"SELECT count(*), min(first_ns) {starts}").fetchall()
    parts = min(parts, events // _FEWEST_EVENTS)
    if parts < 2:
        return [span]
    cuts = scalar(cursor, f"SELECT quantile_disc(first_ns, {[k / parts for k in range(1, parts)]}) {starts}")
    return list(pairwise([span[0], *sorted(set(cuts) - {first}), span[1]]))
