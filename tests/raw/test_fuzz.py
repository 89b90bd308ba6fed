"""Damages raw files at random. ASCENDQL_FUZZ_SECONDS=300 makes each test go on with further seeds for that long."""

import os
import random
import struct
import time
import tracemalloc
from itertools import count

import pytest

import ascendql
from ascendql.capture.attach import attach
from ascendql.capture.find import find_captures
from ascendql.capture.model import Workspace
from ascendql.capture.raw import decode
from ascendql.capture.sources import read_sources
from ascendql.engine.run import Loader
from ascendql.paths import SQL
from support.raw import pack, tensor
from support.results import writable_copy

EXTREMES = (0, 1, 2**15, 2**16 - 1, 2**31 - 1, 2**32 - 1, 2**40, 2**62, 2**63 - 1, 2**63, 2**64 - 1)
HEADER = 0, "HH", 0x5A5A, 5000
# Kinds of record that the generator does not write.
FURTHER = {
    "host/data/unaging.variable.capture_op_info": pack(132, HEADER, (12, "I", 108), (84, "I44s", 1, tensor(0, 4))),
    "host/data/aging.compact.capture_stream_info": pack(64, HEADER, (26, "H", 2)),
    "host/data/aging.additional.logic_stream_info": pack(256, HEADER, (24, "3I", 70, 1, 2)),
    "host/data/aging.additional.task_memory_info": pack(256, HEADER, (32, "q", 64)),
    "device_0/data/hbm.data.0": b"".join(pack(24, (0, "QQ", us, 9)) for us in (1000, 2000)),
    "device_0/data/npu_mem.data.0": pack(32, (0, "II16xQ", 1000, 1, 9)),
    "device_0/data/npu_mem.app.0": pack(32, (0, "II16xQ", 1000, 0, 9)),
    "device_0/data/npu_module_mem.data.0": pack(24, (16, "Q", 9)),
}


def seeds(quick):
    end = time.monotonic() + float(os.environ.get("ASCENDQL_FUZZ_SECONDS", 0))
    for seed in count():
        if seed >= quick and time.monotonic() > end:
            return
        print("seed", seed)
        yield random.Random(seed)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 3, 30))):
        at, kind = rng.randrange(len(data) + 1), rng.random()
        if kind < 0.55:
            size = rng.choice((2, 4, 8))
            at -= at % rng.choice((1, size))
            data[at : at + size] = struct.pack("<Q", rng.choice(EXTREMES))[:size]
        elif kind < 0.9:
            data[at : at + 1] = rng.randbytes(1)
        elif kind < 0.94:
            data[at:at] = data[rng.randrange(len(data) + 1) :][: rng.choice((7, 64, 512))]
        elif kind < 0.98:
            del data[at : at + rng.choice((1, 64, 1000))]
        else:
            del data[at:]
    return data


@pytest.fixture
def damage(made, tmp_path):
    """damage(rng) gives a capture in which about half of the raw files are damaged."""
    capture = writable_copy(made(form="raw-pytorch"), tmp_path / "input" / "x_ascend_pt")
    for name, records in FURTHER.items():
        (next(capture.glob("PROF_*")) / f"{name}.slice_0").write_bytes(4 * records)
    files = {path: path.read_bytes() for path in sorted([*capture.rglob("*.slice_0"), *capture.rglob("torch.*")])}

    def run(rng):
        for path, data in files.items():
            path.write_bytes(damaged(data, rng) if rng.random() < 0.5 else data)
        return capture

    return run


def test_the_decoders_give_valid_rows_in_bounded_memory(damage, monkeypatch, tmp_path):
    decoders = []
    monkeypatch.setattr(decode, "arrow_loader", lambda pieces: decoders.append(pieces) or Loader(None))
    for rng in seeds(quick=10):
        (capture,) = find_captures([damage(rng)])
        size = sum(path.stat().st_size for path in capture.files)
        attach(None, capture, "fuzzed", Workspace(read_sources(SQL), tmp_path))
        tracemalloc.start()
        try:
            tables = [table for pieces in decoders for table in pieces()]
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        for table in tables:
            table.validate(full=True)
        assert tables and sum(table.nbytes for table in tables) < 4 * size
        # The first seed also pays for imports.
        assert peak < 4 * size + 8 * 2**20
        decoders.clear()


def test_a_damaged_capture_is_analysed(damage, tmp_path):
    for rng in seeds(quick=1):
        result = ascendql.analyze(damage(rng), tmp_path / "out", emit="trace,csv,report,msprof-json")
        assert [(entry.status, entry.errors) for entry in result.captures] == [("ok", [])]
