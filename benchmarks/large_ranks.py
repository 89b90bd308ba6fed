"""32 ranks of 100,000 tasks against 4 such ranks; then the 32 on local Dask workers, with all tables compared."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jobs import JobCost, analyze_job, job_parser, kept_job, median_cost
from measuring import report

from ascendql.engine.session import open_database, scalar
from ascendql.library import load_graph
from ascendql.result.catalog import select_table
from ascendql.result.manifest import read_manifest

SIZES, TASKS = (4, 32), 100_000


def measure(
    sizes: Sequence[int] = SIZES, tasks: int = TASKS, repeat: int = 1, captures: Path | None = None, dask: bool = True
) -> None:
    load_graph()  # The first run on a machine parses the stages.
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        out = Path(folder, "out")
        jobs = [kept_job(captures or Path(folder), ranks, tasks) for ranks in sizes]
        turns = [[analyze_job(job, out) for job in jobs] for _ in range(repeat)]
        few, many = costs = [median_cost(runs) for runs in zip(*turns, strict=True)]
        for ranks, cost in zip(sizes, costs, strict=True):
            alone = f"{cost.alone_seconds:.1f} s ({cost.alone_seconds / cost.seconds:.1%}) without workers"
            report(f"{ranks} ranks of {tasks:,} tasks", f"{cost.seconds:7.1f} s, {alone}, {cost.peak_mb:.0f} MB")
        report(f"{sizes[1] / sizes[0]:g} times the ranks", f"{many.seconds / few.seconds:7.1f} times the time")
        if dask:
            report(f"{sizes[1]} ranks on Dask", f"{_on_dask(jobs[1], Path(folder, 'dask'), folder).seconds:7.1f} s")
            _compare(out, Path(folder, "dask"), Path(folder))


def _on_dask(job: Path, out: Path, scratch: str) -> JobCost:
    import distributed

    start: Any = distributed.LocalCluster
    with start(os.cpu_count(), 1, dashboard_address=None, local_directory=scratch) as cluster:
        return analyze_job(job, out, "--scheduler", cluster.scheduler_address)


def _compare(first: Path, second: Path, scratch: Path) -> None:
    """Row by row. A sum of doubles depends on its order in the last digits, so doubles are compared as floats."""
    tables, different = read_manifest(first).tables, []
    with open_database(scratch) as connection:
        for table, about in tables.items():
            kinds = about["columns"].items()
            columns = ", ".join(f'"{name}"{"::FLOAT" if kind["type"] == "DOUBLE" else ""}' for name, kind in kinds)
            ours, theirs = (f"SELECT {columns} FROM ({select_table(out, table)})" for out in (first, second))
            counts = [scalar(connection, f"SELECT count(*) FROM ({rows})") for rows in (ours, theirs)]
            if counts[0] != counts[1] or scalar(connection, f"SELECT count(*) FROM ({ours} EXCEPT ALL {theirs})"):
                different.append(table)
    if different:
        sys.exit(f"Dask and the local workers differ in {', '.join(different)}")
    report(f"all {len(tables)} tables", "equal those of the local workers")


if __name__ == "__main__":
    parser = job_parser(__doc__, repeat=1)
    parser.add_argument("--ranks", dest="sizes", type=int, nargs=2, default=SIZES, metavar=("FEW", "MANY"))
    parser.add_argument("--tasks", type=int, default=TASKS)
    parser.add_argument("--no-dask", dest="dask", action="store_false")
    measure(**vars(parser.parse_args()))
