"""A trace made from a result's Parquet files: a cut by step, rank or time, with several ranks on one clock."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from ascendql.emit.trace import ALL_TIME, CLOSING, TRACE_TABLES, opening, write_events
from ascendql.emit.trace_binary import BINARY_TABLES, SUFFIX, append_packets
from ascendql.emit.trace_path import path_events, path_packets, path_stretches
from ascendql.engine.graph import Graph
from ascendql.engine.run import Loader, Sink, query_loader
from ascendql.engine.session import Connection, explain_shortage, records
from ascendql.errors import AscendqlError
from ascendql.library import PER_CAPTURE, load_graph
from ascendql.loaders import NO_ROWS, rows_loader
from ascendql.result.catalog import select_table
from ascendql.result.connection import connect
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, run_on_result

_UNITS_NS = {"ns": 1, "µs": 10**3, "us": 10**3, "ms": 10**6, "s": 10**9}
# No trace lasts this many microseconds, and no instant since 1970-01-13 is fewer nanoseconds.
_LEAST_INSTANT = 10**15
# Results of earlier releases lack these, and their traces lack those counters.
_SAMPLES = {"device_memory", "hbm_bandwidth"}
_PLACES = """SELECT c.capture_id, d.device_id, coalesce(d.rank, c.rank) AS rank, s.clock_offset_ns AS offset_ns
FROM captures AS c LEFT JOIN devices AS d USING (capture_id) LEFT JOIN stragglers AS s USING (capture_id, device_id)
ORDER BY c.job_id, rank, c.capture_id, d.device_id"""


@dataclass(frozen=True)
class Cut:
    """`start` and `end` are times as a user types them. `captures` holds beginnings of capture ids."""

    step: int | None = None
    ranks: tuple[int, ...] = ()
    captures: tuple[str, ...] = ()
    start: str | None = None
    end: str | None = None


@dataclass(frozen=True)
class _Share:
    """One capture's share of the trace. `offset_ns` is how far its clock is ahead of the job's."""

    capture_id: str
    label: str | None
    devices: tuple[int, ...]
    offset_ns: int
    loaders: dict[str, Loader]


def write_trace_cut(out: Path, path: Path, cut: Cut) -> int:
    """Write the trace to `path`, whole or not at all, and return its number of events. The suffix decides its form."""
    graph = load_graph()
    shares = _choose(out.absolute(), graph, cut)
    outlines = [_outline(share, cut.step) for share in shares]
    origins = [
        first["origin_ns"] - s.offset_ns for s, (firsts, _) in zip(shares, outlines, strict=True) for first in firsts
    ]
    if cut.step is not None and not any(row["step_id"] == cut.step for _, steps in outlines for row in steps):
        known = sorted({row["step_id"] for _, steps in outlines for row in steps})
        listed = f"Its steps go from {known[0]} to {known[-1]}." if known else "It has no steps."
        raise AscendqlError(f"{out} has no step {cut.step}. {listed}")
    origin = min(origins, default=0)
    start, end = _instant("--from", cut.start, origin, 0), _instant("--to", cut.end, origin, 2**62)
    stretches = path_stretches(out) if "critical_path" in read_manifest(out).tables else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    with explain_shortage(path.parent), tempfile.TemporaryDirectory(dir=path.parent, prefix=".ascendql-") as folder:
        whole, totals = Path(folder) / f"trace{path.suffix}", {"last_id": 0, "arrows": 0, "events": 0}
        head, tail = ("", "") if path.suffix == SUFFIX else (opening(origin), CLOSING)
        whole.write_text(head, encoding="utf-8")
        for share, (_, steps) in zip(shares, outlines, strict=True):
            window = {"start_ns": start + share.offset_ns, "end_ns": end + share.offset_ns}
            if cut.step is not None:
                own = [row for row in steps if row["step_id"] == cut.step]
                window["start_ns"] = max(window["start_ns"], min((row["start_ns"] for row in own), default=0))
                window["end_ns"] = min(window["end_ns"], max((row["end_ns"] for row in own), default=0))
            _append(graph, share, window, origin, totals, whole)
            _append_path(stretches.get(share.capture_id, []), share, window, origin, totals, whole)
        if not totals["events"]:
            raise AscendqlError(f"nothing in {out} lies in that cut. `ascendql steps {out}` lists its steps and times.")
        with whole.open("a", encoding="utf-8") as file:
            file.write(tail)
        shutil.move(whole, path)
    return totals["events"]


def _choose(out: Path, graph: Graph, cut: Cut) -> list[_Share]:
    with connect(out) as connection:
        places = records(connection, _PLACES)
    for rank in cut.ranks:
        if rank not in (known := sorted({place["rank"] for place in places} - {None})):
            raise AscendqlError(f"{out} has no rank {rank}. It has: {', '.join(map(str, known)) or 'no known rank'}.")
    chosen: dict[str, list[Row]] = {}
    for place in places:
        if (not cut.ranks or place["rank"] in cut.ranks) and place["capture_id"].startswith(cut.captures or ""):
            chosen.setdefault(place["capture_id"], []).append(place)
    if not chosen:
        raise AscendqlError(f"{out} has no such capture. The table captures lists them.")
    shares, absent = [], dict.fromkeys(_SAMPLES - read_manifest(out).tables.keys(), NO_ROWS)
    for capture_id, own in chosen.items():
        devices = tuple(place["device_id"] for place in own if place["device_id"] is not None)
        loaders = {}
        for stage in graph.public(PER_CAPTURE):
            narrowed = cut.ranks and devices and "device_id" in stage.columns
            where = f" WHERE device_id IN {devices}" if narrowed else ""
            loaders[stage.name] = query_loader(select_table(out, stage.name, capture_id) + where, view=True)
        loaders |= absent
        label = None if len(chosen) == 1 else capture_id if own[0]["rank"] is None else f"Rank {own[0]['rank']}"
        shares.append(_Share(capture_id, label, devices, own[0]["offset_ns"] or 0, loaders))
    return shares


def _outline(share: _Share, step: int | None) -> tuple[list[Row], list[Row]]:
    """The capture's rows of trace_origins and, if a step is asked for, of trace_steps."""
    tables = ("trace_origins",) if step is None else ("trace_origins", "trace_steps")
    found = fetch_rows(share.loaders, {table: f"FROM {table}" for table in tables})
    return found["trace_origins"], found.get("trace_steps", [])


def _append(
    graph: Graph, share: _Share, window: dict[str, int], origin: int, totals: dict[str, int], whole: Path
) -> None:
    """Add one capture's events to the file, with ids that follow those in `totals`."""
    piece, is_binary = whole.with_name("piece"), whole.suffix == SUFFIX

    def write(cursor: Connection) -> None:
        (extent,) = records(cursor, "FROM trace_extent")
        if not extent["events"]:
            return
        if is_binary:
            append_packets(cursor, whole, share.offset_ns)
        else:
            write_events(cursor, piece, ALL_TIME, prefix="," if totals["events"] else " ")
            with whole.open("ab") as file, piece.open("rb") as events:
                shutil.copyfileobj(events, file)
        totals.update({name: totals[name] + extent[name] for name in ("arrows", "events")}, last_id=extent["last_id"])

    place = {"first_id": totals["last_id"], "first_arrow": totals["arrows"], "origin_ns": origin + share.offset_ns}
    given: dict[str, list[Row]] = {
        "trace_params": [place | {"label": share.label}],
        "trace_window": [window],
        "trace_origins": [],
    }
    loaders = {name: rows_loader(rows) for name, rows in given.items()}
    sink = Sink("trace/cut", BINARY_TABLES if is_binary else TRACE_TABLES, write)
    run_on_result(graph, share.loaders | loaders, [sink], whole.parent)


def _append_path(
    stretches: list[Row], share: _Share, window: dict[str, int], origin: int, totals: dict[str, int], whole: Path
) -> None:
    """Add the stretches of the critical path that reach into the window."""
    inside = [
        row
        for row in stretches
        if row["device_id"] in share.devices
        and window["start_ns"] - row["duration_ns"] < row["start_ns"] < window["end_ns"]
    ]
    if inside and totals["events"]:
        pid = totals["last_id"] + 1
        if whole.suffix == SUFFIX:
            events = path_packets(inside, share.offset_ns, pid, share.label)
        else:
            events = [f",\n{e}".encode() for e in path_events(inside, origin + share.offset_ns, pid, share.label)]
        with whole.open("ab") as file:
            file.writelines(events)
        totals["events"] += len(events)
        totals["last_id"] += 1 + len(share.devices)


def _instant(flag: str, text: str | None, origin: int, default: int) -> int:
    if text is None:
        return default
    match = re.fullmatch(r"(\d+(?:\.\d*)?) *(ns|µs|us|ms|s)?", text.strip())
    if not match:
        raise AscendqlError(f"{flag} takes a time in the trace such as 120ms or 1.5s, or a start_ns; not {text!r}.")
    number = Decimal(match[1])
    if number >= _LEAST_INSTANT and match[2] in (None, "ns"):
        return min(int(number), 2**62)
    return min(origin + int(number * _UNITS_NS[match[2] or "us"]), 2**62)
