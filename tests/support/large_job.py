"""A result with the tables of a job far larger than a test could analyse."""

import duckdb

from ascendql.engine.quoting import literal
from support.results import writable_copy

RANKS, STEPS, SLOW_RANK, STALLED_RANK, SLOW_SENDER, WAITING_RANK = 1024, 300, 777, 130, 400, 5

_EACH_RANK = f"range({RANKS}) AS r (n)"
_OWN = f"(6000000 + hash(n, s) % 200000)::BIGINT + 1500000 * (n = {SLOW_RANK})::INT"
_STALL = f"9000000 * (n = {STALLED_RANK} AND s = 200)::INT"
_STEP = "10000000 + 9000000 * (s = 200)::INT"
_STEPS = f"""
    SELECT one.* REPLACE (
        n AS rank, n AS device_id, s AS step_id, {_STEP} AS e2e_ns, {_OWN} AS computing_ns,
        1000000 + {_STALL} AS free_ns, {_STEP} - ({_OWN}) - 1000000 - {_STALL} AS uncovered_ns
    ) FROM one, {_EACH_RANK}, range({STEPS}) AS t (s)
"""
_DEVICES = f"SELECT one.* REPLACE (n AS rank, n AS device_id) FROM one, {_EACH_RANK}"
_TABLES = {
    "devices": _DEVICES,
    "overall": _DEVICES,
    "step_overall": _STEPS,
    "rank_steps": _STEPS,
    "stragglers": f"""
        SELECT one.* REPLACE (
            n AS rank, n AS device_id, n = {SLOW_RANK} AS is_slow, if(n = {SLOW_RANK}, 'slow_compute', NULL) AS reason,
            n AS caused_wait_ns
        ) FROM one, {_EACH_RANK}
    """,
    "findings": f"""
        SELECT one.* REPLACE (
            {SLOW_RANK} AS rank, {SLOW_RANK} AS device_id, 'slow_rank' AS check_id, 'high' AS severity,
            'Rank {SLOW_RANK} holds up the job. Rank {WAITING_RANK} waits longest for it.' AS message,
            NULL::VARCHAR AS facts
        ) FROM one
    """,
    "jobs": f"SELECT one.* REPLACE ({RANKS} AS ranks_loaded, {RANKS} AS ranks_expected) FROM one",
    "comm_links": f"""
        SELECT one.* REPLACE (
            n AS src_rank, (n + hop) % {RANKS} AS dst_rank, 'RDMA' AS transport, 20000000 AS size_bytes,
            if(n = {SLOW_SENDER}, 3000000, 1000000) AS duration_ns
        ) FROM one, {_EACH_RANK}, range(1, {RANKS}, 11) AS h (hop)
    """,
}


def rewrite(out, table, select):
    """Replace a table with the rows of `select`, which reads the table as `old` and its first row as `one`."""
    first, *others = sorted((out / "parquet" / table).iterdir())
    with duckdb.connect() as connection:
        connection.execute(f"CREATE TABLE old AS FROM {literal(first)}; CREATE TABLE one AS FROM old LIMIT 1")
        connection.execute(f"COPY ({select}) TO {literal(first)}")
        for other in others:
            connection.execute(f"COPY (FROM old LIMIT 0) TO {literal(other)}")


def enlarge(result, out):
    writable_copy(result, out)
    for table, select in _TABLES.items():
        rewrite(out, table, select)
    return out
