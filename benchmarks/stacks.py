"""100,000 operators with a Python stack of 100 frames each, under a limit of 1 GB."""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from measuring import ascendql, report

from ascendql import connect

OPERATORS, FRAMES = 100_000, 100
_START_US = 1_783_623_347_000_000
_DATABASE = """
CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
CREATE TABLE TASK (startNs INTEGER, endNs INTEGER, deviceId INTEGER, connectionId INTEGER, globalTaskId INTEGER);
CREATE TABLE COMPUTE_TASK_INFO (name INTEGER, globalTaskId INTEGER);
CREATE TABLE PYTORCH_API (startNs TEXT, endNs TEXT, globalTid, connectionId, name, callchainId);
CREATE TABLE CONNECTION_IDS (id INTEGER, connectionId INTEGER);
CREATE TABLE PYTORCH_CALLCHAINS (id INTEGER, stack INTEGER, stackDepth INTEGER);
"""


def stack(operator: int, distinct: int) -> list[str]:
    """The first frame and the last two tell the `distinct` stacks apart."""
    number = operator % distinct
    lines = [number % 10, *[100] * (FRAMES - 3), number // 10 % 100, number // 1000]
    return [f"site-packages/megatron/core/transformer/layer_{at}.py({line}): forward" for at, line in enumerate(lines)]


def write_database(path: Path, operators: int, distinct: int) -> Path:
    """As torch_npu does, it writes a call chain for every operator."""
    ids = {"aten::add": 0, "Add": 1}
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_DATABASE)
        for n in range(1, operators + 1):
            start = (_START_US + 100 * n) * 1000
            database.execute("INSERT INTO PYTORCH_API VALUES (?, ?, 1, ?, 0, ?)", (start, start + 20_000, n, n))
            database.execute("INSERT INTO TASK VALUES (?, ?, 0, ?, ?)", (start + 30_000, start + 90_000, n, n))
            database.execute("INSERT INTO COMPUTE_TASK_INFO VALUES (1, ?)", (n,))
            database.execute("INSERT INTO CONNECTION_IDS VALUES (?, ?)", (n, n))
            frames = [(n, ids.setdefault(frame, len(ids)), depth) for depth, frame in enumerate(stack(n, distinct))]
            database.executemany("INSERT INTO PYTORCH_CALLCHAINS VALUES (?, ?, ?)", frames)
        database.executemany("INSERT INTO STRING_IDS (value, id) VALUES (?, ?)", ids.items())
    return path


def write_trace(path: Path, operators: int, distinct: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for n in range(1, operators + 1):
            host = {"pid": 1, "tid": 1, "ts": f"{_START_US + 100 * n}.000"}
            device = {"pid": 2, "tid": 2, "ts": f"{_START_US + 100 * n + 30}.000"}
            arguments = {"Call stack": ";\r\n".join(stack(n, distinct))}
            events = [
                host | {"ph": "X", "cat": "cpu_op", "name": "aten::add", "dur": 20, "args": arguments},
                device | {"ph": "X", "name": "Add", "dur": 60, "args": {"Task Type": "AI_CORE"}},
                host | {"ph": "s", "cat": "async_npu", "id": n},
                device | {"ph": "f", "cat": "async_npu", "id": n},
            ]
            file.write(("," if n > 1 else "[") + json.dumps(events)[1:-1])
        file.write("]")
    return path


def measure() -> None:
    for name, write in (("profiler.db", write_database), ("trace.json", write_trace)):
        for distinct in (1, 1000, OPERATORS):
            with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
                capture, out = write(Path(folder) / name, OPERATORS, distinct), Path(folder) / "out"
                cost = ascendql("analyze", capture, "-o", out, "--memory-limit", "1GB")
                with connect(out) as connection:
                    found = connection.execute("SELECT call_stack FROM launches WHERE task_uid = 12345").fetchall()
                if found != [("\n".join(stack(12345, distinct)),)]:
                    sys.exit(f"{name} with {distinct} stacks gave a wrong stack")
                report(f"{name}, {distinct:,} distinct stacks", cost)


if __name__ == "__main__":
    measure()
