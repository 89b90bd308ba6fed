"""Replays the remedies of all checks on one graph per job."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy, to_numpy
from ascendql.replay.walk import Assumptions, Columns, Replay

Change = tuple[NDArray[np.int64], NDArray[np.float64]]
"""Some edges, and a scale for each."""


def replay_checks(changes: pa.Table, edges: pa.Table, steps: pa.Table, jobs: pa.Table) -> Iterator[pa.Table]:
    """The rows of `savings`, job by job. The arguments are those of that stage."""
    all_edges, all_steps = ({name: to_numpy(table[name]) for name in table.column_names} for table in (edges, steps))
    job_ids, by_id = changes["job_id"].to_pylist(), {job["job_id"]: job for job in jobs.to_pylist()}
    for job_id, group in groupby(range(len(job_ids)), job_ids.__getitem__):
        rows, job = list(group), by_id[job_id]
        own_edges = _of_job(all_edges, job["job"])
        checks = [
            (np.searchsorted(own_edges["position"], _list(changes, "positions", row)), _list(changes, "scales", row))
            for row in rows
        ]
        figures = _figures(Replay(own_edges, _of_job(all_steps, job["job"])), checks, len(own_edges["position"]))
        figures |= {name: [job[name]] * len(rows) for name in ("recorded_ns", "steps")}
        names = {name: changes[name].slice(rows[0], len(rows)) for name in ("job_id", "check_id")}
        yield pa.table(names | {name: from_numpy(np.array(values, np.int64)) for name, values in figures.items()})


def _figures(replay: Replay, checks: list[Change], edges: int) -> dict[str, list[int]]:
    def gain(together: list[Change], assumptions: Assumptions) -> int:
        scales = np.full(edges, np.inf)
        for changed, wanted in together:
            scales[changed] = np.minimum(scales[changed], wanted)
        return replay.gain_ns(np.where(np.isinf(scales), 1, scales), assumptions)

    ways = [Assumptions(), *replay.alternatives()]
    gains = [[gain([check], assumptions) for assumptions in ways] for check in checks]
    first = sorted(range(len(checks)), key=lambda check: (-gains[check][0], -max(gains[check])))[:3]
    together = gain([checks[check] for check in first], ways[0]) if len(first) > 1 else gains[0][0]
    return {
        "saving_ns": [each[0] for each in gains],
        "saving_low_ns": [min(each) for each in gains],
        "saving_high_ns": [max(each) for each in gains],
        "is_in_first_three": [check in first for check in range(len(checks))],
        "first_three_ns": [together] * len(checks),
    }


def _of_job(columns: Columns, job: int) -> Columns:
    own = columns["job"] == job
    return {name: column[own] for name, column in columns.items()}


def _list(table: pa.Table, name: str, row: int) -> NDArray[Any]:
    return np.from_dlpack(table[name][row].values)
