"""What the writers of the host and the devices share: slices, the tables behind them, and the dictionaries."""

from __future__ import annotations

import hashlib
import json
import shutil
import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from ascendql.capture.raw.codes import code_numbers
from ascendql.demo.units import NA

Row = sqlite3.Row

U64 = 2**64 - 1
HOST_MAGIC = 0x5A5A
ACL, MODEL, NODE, AICPU, COMMUNICATION, RUNTIME = 20000, 15000, 10000, 6000, 5500, 5000
FIXED_TYPES = {
    MODEL: {"graph_id_map": 0, "ModelExecute": 1, "ModelLoad": 2},
    NODE: {
        "node_basic_info": 0, "tensor_info": 1, "context_id_info": 4, "launch": 5, "hccl_op_info": 10,
        "mc2_comm_info": 12,
    },
    COMMUNICATION: {"hccl_info": 0, "context_id_info": 4, "master": 65537, "slave": 65538},
    RUNTIME: {
        "KERNEL_AICORE": 0, "KERNEL_AICPU": 1, "EVENT_RECORD": 2, "EVENT_WAIT": 3, "MEMCPY_ASYNC": 5, "MAINTENANCE": 6,
        "MODEL_EXECUTE": 13, "NOTIFY_WAIT": 14, "NOTIFY_RECORD": 15, "RDMA_DB_SEND": 25, "PROFILER_TRACE_EX": 26,
        "FFTS_PLUS": 52, "PROFILING_ENABLE": 64, "PROFILING_DISABLE": 65, "KERNEL_AIVEC": 66,
        "DEVICE_RINGBUFFER_CONTROL": 83, "REDUCE_ASYNC_V2": 92, "FLIP_TASK": 98, "task_track": 802,
    },
}  # fmt: skip
HEADER = struct.Struct("<HHIIIQ")
HCCL_OP = struct.Struct("<BBQQQ")
COMPACT, ADDITIONAL = 64, 256


class Slices:
    """One stream of records, written as numbered files. With `ragged`, a file may end inside a record."""

    def __init__(self, stem: Path, limit: int, ragged: bool = False) -> None:
        self.stem, self.limit, self.ragged = stem, limit, ragged
        self.numbers = count()
        self.pending = bytearray()

    def add(self, record: bytes) -> None:
        self.pending += record
        if len(self.pending) >= self.limit:
            self.write(len(self.pending) - (len(record) // 2 if self.ragged else 0))

    def write(self, size: int) -> None:
        path = Path(f"{self.stem}.slice_{next(self.numbers)}")
        path.write_bytes(self.pending[:size])
        Path(f"{path}.done").write_text(f"filesize:{size}\nstarttime:0\nendtime  :0\n")
        del self.pending[:size]

    def close(self) -> None:
        if self.pending:
            self.write(len(self.pending))


def complete_sample(path: Path) -> None:
    """Add the keys without which the vendor's native engine skips a device."""
    sample = {**json.loads(path.read_text()), "aicore_sampling_interval": 10, "aiv_sampling_interval": 10}
    text = json.dumps(sample, separators=(",", ":"))
    path.write_text(text)
    Path(f"{path}.done").write_text(f"filesize:{len(text)}\n")


class Folder:
    """The host's or one device's directory: tables in, slices out."""

    def __init__(self, source: Path, target: Path, slice_bytes: int) -> None:
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("sqlite", "*.complete"))
        complete_sample(target / "sample.json")
        self.data, self.slice_bytes = target / "data", slice_bytes
        self.streams: dict[str, Slices] = {}
        self.database = sqlite3.connect(":memory:", uri=True)
        self.database.row_factory = Row
        self.tables: set[str] = set()
        for path in sorted((source / "sqlite").glob("*.db")):
            self.database.execute(f"ATTACH ? AS {path.stem}", [f"{path.resolve().as_uri()}?mode=ro"])
            self.tables.update(name for (name,) in self.database.execute(f"SELECT name FROM {path.stem}.sqlite_master"))

    def rows(self, table: str, clause: str = "", columns: str = "*") -> Iterator[Row]:
        if table in self.tables:
            yield from self.database.execute(f"SELECT {columns} FROM {table} {clause}")

    def add(self, name: str, record: bytes, ragged: bool = False) -> None:
        if name not in self.streams:
            self.streams[name] = Slices(self.data / name, self.slice_bytes, ragged)
        self.streams[name].add(record)

    def close(self) -> None:
        for stream in self.streams.values():
            stream.close()
        self.database.close()


class Names:
    """The two dictionaries, which grow as records use them."""

    def __init__(self, groups: Mapping[str, str]) -> None:
        """`groups` gives the hash to write for a group, in place of the one in the tables."""
        self.groups = groups
        self.hashes: dict[str, int] = {}
        self.types: dict[int, dict[str, int]] = defaultdict(dict, {k: dict(v) for k, v in FIXED_TYPES.items()})

    def hash(self, text: str) -> int:
        if text in ("0", NA):
            return 0
        if text not in self.hashes:
            self.hashes[text] = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")
        return self.hashes[text]

    def group(self, stored: str) -> int:
        return int(self.groups.get(stored, stored))

    def type(self, level: int, name: str, base: int = 1000) -> int:
        known = self.types[level]
        return known.setdefault(name, base + len(known))

    def write(self, folder: Folder) -> None:
        for text, key in self.hashes.items():
            folder.add("unaging.additional.hash_dic", f"{key}:{text}\n".encode())
        for level, known in self.types.items():
            for name, number in known.items():
                folder.add("unaging.additional.type_info_dic", f"{level}_{number}:{name}\n".encode())


def framed(size: int, level: int, kind: int, thread: int, ticks: int, body: bytes) -> bytes:
    return (HEADER.pack(HOST_MAGIC, level, kind, thread, len(body), ticks) + body).ljust(size, b"\0")


def collective_body(row: Row, names: Names) -> bytes:
    flags, element = row["relay"] | row["retry"] << 1, code_numbers("element")[row["data_type"]]
    return HCCL_OP.pack(flags, element, names.hash(row["alg_type"]), row["count"], names.group(row["group_name"]))
