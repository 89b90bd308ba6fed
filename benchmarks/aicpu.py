"""The AI CPU match on one task id that a graph replays 100,000 times."""

import time

from given import given_rows

from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import Connection, open_database, scalar
from ascendql.library import load_graph

REPLAYS = 100_000
# Tasks start every 1,000 ns. Every tenth has a second record, which must stay unmatched.
LENGTHS_NS = {"apart": 900, "touching": 1000}

_RECORDS = {
    "rec_tasks": """
        SELECT range AS task_uid, 0 AS device_id, 3 AS stream_id, 7 AS task_id, range AS batch_id,
            'KERNEL_AICPU' AS host_type, 1000 * range + 1000 AS start_ns, {length_ns} AS duration
        FROM range({replays})""",
    "rec_aicpu": """
        SELECT 0 AS device_id, 2 * replay + second AS position, 3 AS stream_id, 7 AS task_id, position AS start_ms,
            position AS start_ns, 1000 * replay + 1500 + second AS end_ns, end_ns AS probe
        FROM range({replays}) AS replays (replay), range(2) AS seconds (second)
        WHERE second = 0 OR replay % 10 = 0""",
    "src_capture": "SELECT 0 AS wall_offset_ns",
    "params": "SELECT 'one-to-one' AS aicpu_match",
}


def measure() -> None:
    figures = ", ".join(f"{_seconds(length_ns):.2f} CPU s {how}" for how, length_ns in LENGTHS_NS.items())
    print(f"AI CPU match, one key with {REPLAYS:,} replays: {figures}")


def _seconds(length_ns: int) -> float:
    def check(cursor: Connection) -> None:
        found = scalar(cursor, "SELECT [count(batch_id), count(*) FILTER (record_id = 2 * batch_id)] FROM aicpu")
        if found != [REPLAYS, REPLAYS]:
            raise RuntimeError(f"of {REPLAYS:,} replays, {found[0]:,} were matched and {found[1]:,} rightly")

    with open_database() as connection:
        loaders = {
            name: given_rows(connection, name, sql.format(replays=REPLAYS, length_ns=length_ns))
            for name, sql in _RECORDS.items()
        }
        started = time.process_time()
        run_stages(connection, load_graph(), loaders, [Sink("check", ("aicpu",), check)], Settings())
        return time.process_time() - started


if __name__ == "__main__":
    measure()
