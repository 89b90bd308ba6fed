"""5,000,000 tasks without derived databases under a 2 GB limit, against 500,000; and a cut of its trace.

Generating the large capture takes minutes and 3 GB of disk.
"""

import tempfile
from pathlib import Path

from measuring import ascendql, check_totals, report

from ascendql.demo import generate


def measure() -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        out, seconds = Path(folder) / "out", []
        for tasks in (500_000, 5_000_000):
            capture = generate(Path(folder) / str(tasks), "bench", tasks=tasks)
            cost = ascendql("analyze", capture, "-o", out, "--memory-limit", "2GB")
            seconds.append(cost.seconds)
            report(f"{tasks:,} tasks, default outputs", cost)
            check_totals(out, capture)
        report("ten times the tasks", f"{seconds[1] / seconds[0]:7.1f} times the time")
        report("trace --step 100", ascendql("trace", out, "-o", Path(folder) / "cut.json", "--step", "100"))
