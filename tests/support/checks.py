"""Runs all checks over a few public rows. Each device is a capture of its own, so that many cases share one run."""

from collections import defaultdict
from dataclasses import asdict

from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database, records
from ascendql.library import AFTER_JOB, load_graph
from ascendql.loaders import NO_ROWS, threshold_loaders
from ascendql.options import Options
from ascendql.thresholds import parse_overrides

US, MS, MB = 1000, 1_000_000, 1_000_000
ODD = 'It\'s {place} "$x"\x1b'
DEVICE = {
    "captures": {},
    "devices": {"cube_cores": 24, "vector_cores": 48},
    "check_inputs": {"has_pytorch": True},
    "overall": {"e2e_ns": 100 * MS, "computing_ns": 10 * MS, "kernel_count": 30},
}


def diagnose(captures, lang="en", overrides=()):
    """For each capture, its findings by check. `evidence` holds the rows of a finding's query.

    A capture is a dictionary of tables. For those of DEVICE it gives only the columns that differ.
    """
    graph, rows, found = load_graph(), defaultdict(list), {name: {} for name in captures}
    ids = {f"c{number}": name for number, name in enumerate(captures)}
    for capture_id, name in ids.items():
        own = captures[name] | {table: [row | captures[name].get(table, {})] for table, row in DEVICE.items()}
        for table, given in own.items():
            assert {column for row in given for column in row} <= set(graph[table].columns), (
                f"unknown column in {table}"
            )
            rows[table] += [
                {"capture_id": capture_id, "job_id": capture_id, "device_id": 0, "is_warmup": False} | row
                for row in given
            ]
    rows["params"] = [asdict(Options(lang=lang))]
    loaders = {stage.name: NO_ROWS for stage in graph.public() if stage.phase < AFTER_JOB}
    loaders |= dict.fromkeys(("savings", "replayed_steps"), NO_ROWS)
    loaders |= {table: query_loader(select_rows(graph[table].columns, given)) for table, given in rows.items()}
    loaders |= threshold_loaders(parse_overrides(overrides))

    def read(cursor):
        for finding in records(cursor, "FROM findings"):
            evidence = finding["evidence_sql"] and records(cursor, finding["evidence_sql"])
            found[ids[finding["capture_id"]]][finding["check_id"]] = finding | {"evidence": evidence}

    sink = Sink("test/result", ("findings", "finding_parts", "comm_waits", "comm_ops", *rows), read)
    with open_database(threads=1) as connection:
        run_stages(connection, graph, loaders, [sink], Settings(workers=1, audit_private=True))
    return found


def groups(*rows, **tables):
    """Groups of one vector kernel of 1 ms, numbered from 0."""
    usual = {"operator": ODD, "core_type": "AI_VECTOR_CORE", "runs": 1, "total_ns": MS}
    listed = [usual | {"group_id": number} | row for number, row in enumerate(rows)]
    return {"kernel_groups": [{"longest_ns": row["total_ns"]} | row for row in listed]} | tables


def pipe(name, busy, arithmetic=None):
    return {"bound_pipe": name, "busy_ratio": busy, "arithmetic_ratio": busy if arithmetic is None else arithmetic}


def idle(kind, ns, cause=None, **tables):
    return {"ledger": [{"kind": kind, "cause": cause, "duration_ns": ns}]} | tables


def calls(*rows, **tables):
    """Calls of 10 ms that move 100 MB. All of a call is uncovered transfer, unless it gives its ledger rows by kind."""
    found = defaultdict(list)
    for uid, given in enumerate(rows):
        row, call = dict(given), {"op_uid": uid, "name": ODD, "duration_ns": given.get("duration_ns", 10 * MS)}
        spent = row.pop("ledger", {"transfer": call["duration_ns"]})
        found["ledger"] += [{"op_uid": uid, "kind": kind, "duration_ns": ns} for kind, ns in spent.items()]
        traffic = {"transport": row.pop("transport", "HCCS"), "size_bytes": row.pop("size_bytes", 100 * MB)}
        found["comm_traffic"].append(traffic | {"op_uid": uid, "duration_ns": call["duration_ns"]})
        found["comm_waits"].append(call | {"transmit_ns": call["duration_ns"]} | row.pop("matched", {}))
        found["comm_ops"].append(call | row)
    totals = {
        column: sum(row["duration_ns"] for row in found["ledger"] if row["kind"] == kind)
        for column, kind in (("transmit_ns", "transfer"), ("wait_ns", "peer_wait"))
    }
    return found | {"overall": totals} | tables
