"""Compares our exports with the vendor's: instants up to one constant, other figures to one unit in the last place."""

import csv
import json
import re
from collections import defaultdict
from decimal import Decimal

import pytest

INSTANT = re.compile(r"\d{16}(\.\d{1,3})?\t?")
MAX_SKEW_NS = 300


def assert_same_csv(ours, theirs):
    (header, *got), (their_header, *wanted) = _read(ours), _read(theirs)
    assert header == their_header
    assert len(got) == len(wanted)
    start = next((at for at, title in enumerate(header) if title in ("Task Start Time(us)", "task_start(us)")), None)
    if start is not None:
        assert got == sorted(got, key=lambda row: (int(row[0]), row[start]))
        got, wanted = _settle_ties(header, got, start), _settle_ties(header, wanted, start)
    skews = set()
    for row, their_row in zip(got, wanted, strict=True):
        assert len(row) == len(their_row), (row, their_row)
        for title, cell, their_cell in zip(header, row, their_row, strict=False):
            if their_cell.endswith("\t"):
                assert re.fullmatch(r"\d+\.\d{3}\t", cell)
                skews.add(_ns(cell) - _ns(their_cell))
            elif cell != their_cell:
                assert "." in cell and "." in their_cell, (title, row, their_row)
                assert float(cell) == _close_to(float(their_cell)), (title, row, their_row)
    _assert_one_constant(skews)


def assert_same_timeline(ours, theirs, host_noise_ns=1):
    got, wanted = _events_by_kind(ours), _events_by_kind(theirs)
    counts, their_counts = ({kind: len(events) for kind, events in side.items()} for side in (got, wanted))
    assert counts == their_counts
    skews = defaultdict(set)
    for kind, events in wanted.items():
        for (instants, figures), (their_instants, their_figures) in zip(got[kind], events, strict=True):
            assert figures == _close_to(their_figures), kind
            skews[kind[0]].update(a - b for a, b in zip(instants, their_instants, strict=True))
    # The vendor works out the clock's repeated readings as doubles, which are 250 ns apart.
    assert all(abs(skew) < MAX_SKEW_NS + 250 for skew in skews.pop("AI Core Freq", ()))
    _assert_one_constant(skews.pop("CANN", set()), host_noise_ns)
    _assert_one_constant(set().union(*skews.values()))


def assert_same_report(ours, theirs):
    got, wanted = json.loads(ours.read_text()), json.loads(theirs.read_text())
    assert list(got) == list(wanted)
    assert flat(got) == {key: _near(value, str(key[-1])) for key, value in flat(wanted).items()}


def flat(value, path=()):
    if not isinstance(value, dict | list) or not value:
        return {path: value if value not in ({}, []) else "empty"}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, member in members for key, leaf in flat(member, (*path, name)).items()}


def _near(value, field):
    """A nanosecond, the last of four places, or the offset between the clocks and one step of a double."""
    if not isinstance(value, float):
        return value
    rounded = "Ratio" in field or "GB/s" in field
    return pytest.approx(value, abs=0.5 if "Timestamp" in field else 1.01e-4 if rounded else 1e-6)


def _read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def _ns(text):
    return int(Decimal(text.strip()) * 1000)


def _close_to(value):
    return pytest.approx(value, abs=0.00101, rel=1e-12)


def _assert_one_constant(skews, noise_ns=1):
    assert not skews or (max(skews) - min(skews) <= 2 * noise_ns and max(map(abs, skews)) < MAX_SKEW_NS), sorted(skews)


def _settle_ties(header, rows, start):
    """Tasks that start together may come in any order, and their order decides which row waits how long."""
    keys = [at for at, title in enumerate(header) if title in ("Stream ID", "Task ID", "stream_id", "task_id")]
    return sorted(rows, key=lambda row: (int(row[0]), row[start], [row[at] for at in keys]))


def _events_by_kind(path):
    """Events that are equal but for their times and fractional figures, each kind in time order."""
    events = json.loads(path.read_text(encoding="utf-8"))
    layers = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
    kinds = defaultdict(list)
    for event in events:
        fields = {**event, "args": None} | {f"args.{name}": value for name, value in event.get("args", {}).items()}
        instants, figures, rest = [], [], []
        for name, value in sorted(fields.items(), key=lambda field: (field[0] != "ts", field[0])):
            if name not in ("id", "args.notify_id") and isinstance(value, str) and INSTANT.fullmatch(value):
                instants.append(_ns(value))
            elif name == "dur" or isinstance(value, float) or name.endswith(")"):
                figures.append(value)
            else:
                rest.append((name, value))
        kinds[(layers[event["pid"]], *rest)].append((instants, figures))
    return {kind: sorted(found) for kind, found in kinds.items()}
