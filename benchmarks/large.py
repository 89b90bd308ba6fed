"""5,000,000 tasks without derived databases under a 2 GB limit, against 500,000; and a cut of its trace.

Generating the large capture takes minutes, and the runs need about 10 GB of disk.
"""

import os
import shutil
import tempfile
from pathlib import Path

from measuring import Cost, ascendql, check_totals, middle, report

from ascendql.demo import generate

SIZES = (500_000, 5_000_000)
TURNS = 3


def measure() -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        captures = [generate(Path(folder) / str(tasks), "bench", tasks=tasks) for tasks in SIZES]
        outs = [Path(folder) / f"out-{tasks}" for tasks in SIZES]
        turns = [list(map(_analyze, captures, outs)) for _ in range(TURNS)]
        small, large = costs = [middle(runs) for runs in zip(*turns, strict=True)]
        for tasks, cost, capture, out in zip(SIZES, costs, captures, outs, strict=True):
            report(f"{tasks:,} tasks, default outputs, median of {TURNS}", cost)
            check_totals(out, capture)
        report("ten times the tasks", f"{large.seconds / small.seconds:7.1f} times the time")
        report("highest peak", f"{max(cost.peak_mib for turn in turns for cost in turn):7.0f} MiB")
        report("trace --step 100", ascendql("trace", outs[-1], "-o", Path(folder) / "cut.json", "--step", "100"))


def _analyze(capture: Path, out: Path) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    return ascendql("analyze", capture, "-o", out, "--memory-limit", "2GB")
