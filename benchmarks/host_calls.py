"""Nesting and launches at 1 and 2 million host calls: twice the calls should take about twice the time."""

import time

from given import given_rows

from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import Connection, open_database, scalar
from ascendql.library import load_graph

SIZES = (1_000_000, 2_000_000)
CALLS_PER_KERNEL = 10

# One range encloses all of the first thread, so that no sweep can fall apart into small ones.
_CALLS = """
SELECT
    10 * kernel + slot AS call_uid, level, name, thread_id, stack_id, 1000 * kernel + offset_ns AS start_ns, duration,
    CASE WHEN level = 'node' THEN kernel END AS connection_id
FROM range({kernels}) AS kernels (kernel), (VALUES
    (0, 'python', 'nn.Module: Linear_0', 1, 10, 900, NULL),
    (1, 'python', 'linear.py(124): forward', 1, 20, 880, NULL),
    (2, 'op', 'aten::linear', 1, 30, 860, 1),
    (3, 'op', 'aten::t', 1, 40, 100, NULL),
    (4, 'op', 'aten::addmm', 1, 200, 600, NULL),
    (5, 'op', 'aclnnAddmm', 1, 300, 400, NULL),
    (6, 'queue', 'Enqueue', 1, 400, 100, NULL),
    (7, 'queue', 'Dequeue@aclnnAddmm', 2, 600, 300, NULL),
    (8, 'acl', 'aclnnAddmm', 2, 610, 280, NULL),
    (9, 'node', 'launch', 2, 620, 260, NULL)
) AS calls (slot, level, name, thread_id, offset_ns, duration, stack_id)
UNION ALL
SELECT 10 * {kernels}, 'op', 'ProfilerStep#1', 1, NULL, 1, 1000 * {kernels}, NULL
"""
_RECORDS = {
    "stored_calls": _CALLS,
    "rec_stacks": "SELECT 1 AS stack_id, 'linear.py(124): forward' AS call_stack",
    "rec_kernels": "SELECT range AS task_uid, 0 AS device_id, range AS connection_id, 1000 * range + 950 AS start_ns, "
    "500 AS duration FROM range({kernels})",
    "rec_links": "SELECT range AS task_uid, 10 * range + 5 AS call_uid FROM range({kernels})",
    "src_capture": "SELECT 0 AS begin_ns",
}
_RESOLVED = "SELECT count(*) FROM launches WHERE operator = 'aten::addmm' AND module = 'Linear_0'"


def measure() -> None:
    small, large = (_seconds(calls) for calls in SIZES)
    print(
        f"Nesting and launches: {small:.1f} CPU s for {SIZES[0]:,} host calls, "
        f"{large:.1f} for {SIZES[1]:,}; ratio {large / small:.2f}"
    )


def _seconds(calls: int) -> float:
    kernels = calls // CALLS_PER_KERNEL

    def check(cursor: Connection) -> None:
        found = scalar(cursor, "SELECT count(parent_uid) FROM api_calls"), scalar(cursor, _RESOLVED)
        # All but the one range and each Dequeue have a parent.
        if found != (calls - kernels, kernels):
            raise RuntimeError(f"{calls:,} calls gave {found[0]:,} parents and {found[1]:,} launches")

    with open_database() as connection:
        loaders = {name: given_rows(connection, name, sql.format(kernels=kernels)) for name, sql in _RECORDS.items()}
        started = time.process_time()
        run_stages(connection, load_graph(), loaders, [Sink("check", ("api_calls", "launches"), check)], Settings())
        return time.process_time() - started


if __name__ == "__main__":
    measure()
