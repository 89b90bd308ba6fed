"""Perfetto's trace processor as a fixture, and a capture that is hard to draw."""

import csv
import io
import random
import subprocess

import pytest

from support.needs import need_program
from support.results import edit


@pytest.fixture(scope="module")
def perfetto():
    program = need_program("trace_processor_shell", "ASCENDQL_TRACE_PROCESSOR")

    def query(trace, sql):
        done = subprocess.run([program, "-Q", sql, trace], capture_output=True, text=True, check=True)
        return list(csv.DictReader(io.StringIO(done.stdout.strip())))

    return query


def scramble_times(capture):
    """Few distinct instants, so that slices touch, coincide, nest and cross in every way."""
    rng = random.Random(1)
    tasks = "".join(
        f"UPDATE AcsqTask SET start_time = (SELECT min(start_time) FROM SubtaskTime) + {rng.randrange(300) * 7},"
        f" task_time = {rng.choice([0, 7, 7, 14, 21, 700])} WHERE rowid = {row};"
        for row in range(1, 400)
    )
    calls = "".join(
        f"UPDATE ApiData SET start = first + {(start := rng.randrange(300))}, end = first + {start + rng.randrange(9)}"
        f" FROM (SELECT min(start) AS first FROM ApiData) WHERE ApiData.rowid = {row};"
        for row in range(2, 500)
    )
    edit(capture / "device_0/sqlite/soc_log.db", f"BEGIN; {tasks} COMMIT")
    edit(capture / "host/sqlite/api_event.db", f"BEGIN; {calls} COMMIT")
