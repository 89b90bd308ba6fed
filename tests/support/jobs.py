"""The public tables of a small job, simulated by a plain loop, for the stages across captures."""

import random

MS = 1_000_000
EPOCH = 1_783_000_000_000_000_000
TRANSFER = MS // 2
TABLES = "captures devices steps step_overall comm_ops comm_tasks comm_matrix group_members settings ledger".split()  # noqa: SIM905


def no_rows():
    return {table: [] for table in TABLES}


def simulate(
    ranks=4,
    steps=4,
    calls=3,
    compute=None,
    idle=None,
    pause=None,
    ahead=None,
    loaded=None,
    seed=0,
    jitter=MS // 5,
    transfer=TRANSFER,
):
    """Each rank idles 1 ms and computes 10 ms before each call of one group.

    By rank, `compute` and `idle` give other times and `ahead` a clock offset; `pause` adds idle time at
    (rank, step, call).
    """
    noise, tables, now = random.Random(seed), no_rows(), EPOCH
    for step in range(1, steps + 1):
        began, totals = now, [[0, 0] for _ in range(ranks)]
        for call in range(calls):
            arrivals = []
            for rank in range(ranks):
                busy = (compute or {}).get(rank, 10 * MS) + noise.randrange(jitter or 1)
                free = (idle or {}).get(rank, MS) + (pause or {}).get((rank, step, call), 0)
                totals[rank] = [totals[rank][0] + busy, totals[rank][1] + free]
                arrivals.append(now + busy + free)
            now = max(arrivals) + transfer
            for rank, arrival in enumerate(arrivals):
                start = arrival + (ahead or {}).get(rank, 0)
                tables["comm_ops"].append(
                    comm_op(rank, step * calls + call, start, now - arrival, step_id=step, rank_size=ranks)
                    | {"own_wait_ns": max(arrivals) - arrival}
                )
                op = tables["comm_ops"][-1]
                stretch = {
                    name: op[name] for name in ("capture_id", "rank", "op_uid", "step_id", "start_ns", "duration_ns")
                }
                tables["ledger"].append(stretch | {"kind": "communication", "end_ns": start + now - arrival})
        for rank, (busy, free) in enumerate(totals):
            place, offset = {"capture_id": f"r{rank}", "rank": rank, "step_id": step}, (ahead or {}).get(rank, 0)
            tables["steps"].append(place | {"start_ns": began + offset, "end_ns": now + offset})
            tables["step_overall"].append(place | {"e2e_ns": now - began, "computing_ns": busy, "free_ns": free})
    for rank in range(ranks):
        tables["captures"].append({"capture_id": f"r{rank}", "host": f"node{rank}", "path": f"/job/r{rank}"})
        tables["devices"].append({"capture_id": f"r{rank}", "rank": rank})
    kept = {f"r{rank}" for rank in loaded or range(ranks)}
    return {table: [row for row in rows if row["capture_id"] in kept] for table, rows in tables.items()}


def comm_op(rank, uid, start, duration, kind="allReduce", group="1", **more):
    return {
        "capture_id": f"r{rank}",
        "rank": rank,
        "op_uid": uid,
        "name": f"hcom_{kind}__{group}_{uid}_1",
        "kind": kind,
        "is_p2p": kind in ("send", "receive", "batchSendRecv"),
        "is_aicpu": False,
        "group_name": group,
        "group_hash": group,
        "start_ns": start,
        "duration_ns": duration,
    } | more


def in_stages(tables, ranks, stages):
    """Add the metadata of a pipeline."""
    stated = {"world_size": ranks, "pipeline_model_parallel_size": stages}
    tables["settings"] = [
        {"capture_id": capture["capture_id"], "scope": "parallelism", "name": name, "value": str(value)}
        for capture in tables["captures"]
        for name, value in stated.items()
    ]
    return tables


def one_after_another(jobs):
    """The tables of several jobs, an hour apart, so that one run judges them all."""
    tables = no_rows()
    for number, job in enumerate(jobs):
        for table, rows in job.items():
            for row in rows:
                later = {name: row[name] + number * 3600_000 * MS for name in ("start_ns", "end_ns") if name in row}
                tables[table].append(row | later | {"capture_id": f"j{number}{row['capture_id']}"})
    return tables
