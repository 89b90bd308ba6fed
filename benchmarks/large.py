"""Ten times the tasks under a 2 GB limit, from tables without derived databases and from raw slices; and a cut.

Generating the large captures takes a quarter of an hour, and the runs need about 20 GB of disk.
"""

from pathlib import Path

from measuring import analyze_afresh, ascendql, check_totals, kept_capture, middle, report


def measure(tasks: int, repeat: int, captures: Path, scratch: Path) -> None:
    sizes = tasks, 10 * tasks
    outs = [scratch / f"out-{size}" for size in sizes]
    for form in ("sqlite", "raw"):
        runs = [(kept_capture(captures, form, size), out) for size, out in zip(sizes, outs, strict=True)]
        turns = [[analyze_afresh(*run, "--memory-limit", "2GB") for run in runs] for _ in range(repeat)]
        small, large = costs = [middle(costs) for costs in zip(*turns, strict=True)]
        for size, cost, (capture, out) in zip(sizes, costs, runs, strict=True):
            report(f"{size:,} tasks, {form}, median of {repeat}", cost)
            check_totals(out, capture)
        report("ten times the tasks", f"{large.seconds / small.seconds:7.1f} times the time")
    report("trace --step 100", ascendql("trace", outs[-1], "-o", scratch / "cut.json", "--step", "100"))
