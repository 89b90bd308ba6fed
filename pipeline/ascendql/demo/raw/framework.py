"""Writes torch_npu's `FRAMEWORK/` files, in the layout of release 7.1, from the framework's tables of a database."""

from __future__ import annotations

import hashlib
import re
import sqlite3
import struct
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ascendql.demo.pytorch.records import STREAM_POINTER
from ascendql.demo.pytorch.unified_schema import API_TYPES

OPERATOR = struct.Struct("<3q4QBB")
QUEUE_MARK = struct.Struct("<q4Q")
MEMORY = struct.Struct("<7qbbBBBQQ")
FRAME = struct.Struct("<4QB")
ALLOCATED, RELEASED, POOLED = range(3)
NPU = 20
RETURN = "__torch_npu_profiler_python_tracer_exit"

_CALLS = """SELECT CAST(startNs AS INTEGER), CAST(endNs AS INTEGER), globalTid & 4294967295, n.value, c.connectionId,
    sequenceNumber, fwdThreadId, t.value, s.value, callchainId
FROM PYTORCH_API AS a JOIN STRING_IDS AS n ON a.name = n.id LEFT JOIN CONNECTION_IDS AS c ON a.connectionId = c.id
LEFT JOIN STRING_IDS AS t ON inputDtypes = t.id LEFT JOIN STRING_IDS AS s ON inputShapes = s.id WHERE type = ?"""


class Call(NamedTuple):
    start: int
    end: int
    thread: int
    name: str
    link: int
    sequence: int
    forward_thread: int
    types: str | None
    shapes: str | None
    stack: int


def tagged(tag: int, body: bytes) -> bytes:
    return struct.pack("<HI", tag, len(body)) + body


def key_of(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


class Framework:
    """`stamp` turns an instant into host ticks."""

    def __init__(self, database: sqlite3.Connection, pid: int, stamp: Callable[[int], int]) -> None:
        self.database, self.pid, self.stamp = database, pid, stamp
        self.tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        self.operators, self.queue, self.frames = (
            list(map(Call._make, database.execute(_CALLS, [API_TYPES[kind]]))) for kind in ("op", "queue", "trace")
        )

    def write(self, folder: Path) -> None:
        """A file with nothing to hold is not made."""
        folder.mkdir()
        for name, records in (
            ("op_range", self.operator_records()),
            ("op_mark", self.queue_records()),
            ("memory_usage", self.memory_records()),
            ("python_tracer_func", self.frame_records()),
            ("python_tracer_hash", self.frame_names()),
            ("gc_record", self.collection_records()),
        ):
            if data := b"".join(records):
                (folder / f"torch.{name}").write_bytes(data)

    def operator_records(self) -> Iterator[bytes]:
        """An operator is written when it ends, so a child comes before its parent."""
        stacks = defaultdict(list)
        frames = "SELECT c.id, value FROM PYTORCH_CALLCHAINS AS c JOIN STRING_IDS AS s ON stack = s.id"
        for stack, frame in self.database.execute(f"{frames} ORDER BY c.id, stackDepth"):
            stacks[stack].append(frame)
        for call in sorted(self.operators, key=lambda call: (call.end, -call.start)):
            times, threads = (self.stamp(call.start), self.stamp(call.end)), (self.pid, call.thread, call.thread)
            texts = {2: call.name, 3: call.types, 4: call.shapes, 8: ";".join(stacks.get(call.stack, ()))}
            body = OPERATOR.pack(*times, call.sequence, *threads, call.forward_thread, 0, 0)
            yield tagged(1, body + b"".join(tagged(tag, text.encode()) for tag, text in texts.items() if text))

    def queue_records(self) -> Iterator[bytes]:
        names = {call.link: call.name.partition("@")[2] for call in self.queue if "@" in call.name}
        marks = []
        for call in self.queue:
            # A task has no number until it is in the queue.
            first, number = (2, call.link) if call.name.startswith("Dequeue") else (0, 0)
            marks += [(call.start, first, number, call), (call.end, first + 1, call.link, call)]
        for time, category, number, call in sorted(marks, key=lambda mark: (mark[0], mark[3].start)):
            body = QUEUE_MARK.pack(self.stamp(time), category, number, call.thread, self.pid)
            yield tagged(2, body + tagged(1, names.get(call.link, "unknown").encode()))

    def memory_records(self) -> Iterator[bytes]:
        by_name = defaultdict(list)
        for call in sorted(self.operators, key=lambda call: call.start):
            by_name[call.name].append(call)
        blocks = self.database.execute(
            """SELECT value, size, deviceId, allocationTime, allocationTotalAllocated, allocationTotalReserved,
            releaseTime, releaseTotalAllocated, releaseTotalReserved
            FROM OP_MEMORY JOIN STRING_IDS ON name = id"""
        )
        events = []
        for number, (name, size, device, *states) in enumerate(blocks):
            owners = by_name[name]
            thread = owners[bisect_right(owners, states[0], key=lambda call: call.start) - 1].thread
            for kind in (ALLOCATED, POOLED, RELEASED):
                time, allocated, reserved = states[:3] if kind == ALLOCATED else states[3:]
                if time:
                    block = 0x12C0_0000_0000 + 512 * number, self.stamp(time), size if kind == ALLOCATED else -size
                    details = allocated, reserved, allocated, STREAM_POINTER, NPU, device, 0, kind, 0, thread, self.pid
                    events.append((time, MEMORY.pack(*block, *details)))
        return (tagged(3, record) for _, record in sorted(events, key=lambda event: event[0]))

    def frame_records(self) -> Iterator[bytes]:
        edges = [(call.start, 0, frame_text(call), call) for call in self.frames]
        edges += [(call.end, 1, RETURN, call) for call in self.frames]
        for time, tag, text, call in sorted(edges, key=lambda edge: (edge[0], -edge[1], -edge[3].end)):
            yield FRAME.pack(self.stamp(time), call.thread, self.pid, key_of(text), tag)

    def frame_names(self) -> Iterator[bytes]:
        for text in sorted({RETURN, *map(frame_text, self.frames)}):
            yield tagged(4, struct.pack("<Q", key_of(text)) + tagged(1, text.encode()))

    def collection_records(self) -> Iterator[bytes]:
        if "GC_RECORD" in self.tables:
            for start, end in self.database.execute("SELECT startNs, endNs FROM GC_RECORD"):
                yield struct.pack("<3Q", self.pid, self.stamp(start), self.stamp(end))

    def ranges(self) -> Iterator[tuple[int, int, int, tuple[int, int], str]]:
        """The mstx ranges, which CANN records: number, process, thread, ticks and name."""
        if "MSTX_EVENTS" in self.tables:
            for number, thread, start, end, name in self.database.execute(
                """SELECT rangeId, globalTid & 4294967295, startNs, endNs, value
                FROM MSTX_EVENTS JOIN STRING_IDS ON message = id"""
            ):
                yield number, self.pid, thread, (self.stamp(start), self.stamp(end)), name

    def call_threads(self) -> dict[int, int]:
        """The thread of each CANN call, by its connection id."""
        return dict(self.database.execute("SELECT connectionId, globalTid & 4294967295 FROM CANN_API"))


def frame_text(frame: Call) -> str:
    """A module is recorded as its class and its address."""
    module = re.fullmatch(r"nn\.Module: (.*)_\d+", frame.name)
    return f"{module[1]}######{key_of(frame.name) >> 17}" if module else frame.name
