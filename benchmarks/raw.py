"""Raw slices against the vendor's parser, under a memory limit and at two sizes; and an unparsed PyTorch folder."""

from functools import partial
from pathlib import Path

from measuring import Cost, analyze_afresh, check_totals, kept_capture, middle, report
from peers import run_msprof

MEMORY_LIMIT = "1GB"


def measure(tasks: int, repeat: int, peer: Path | None, captures: Path, scratch: Path) -> None:
    out = scratch / "out"

    capture = partial(kept_capture, captures)

    def analyze(path: Path, turns: int, *options: str) -> Cost:
        costs = [analyze_afresh(path, out, *options) for _ in range(turns)]
        check_totals(out, path)
        return middle(costs)

    slices, tenth = capture("raw", tasks), tasks // 10
    megabytes = sum(path.stat().st_size for path in slices.glob("*/data/*")) / 1e6
    turns = [(analyze(slices, 1), peer and run_msprof(peer, slices, scratch)) for _ in range(repeat)]
    large = middle([ours for ours, _ in turns])
    report(f"{tasks:,} raw tasks, {megabytes:.0f} MB, median of {repeat}", large)
    if peers := [run for _, run in turns if run]:
        theirs, engine = middle([cost for cost, _ in peers]), peers[0][1]
        report(f"the vendor's {engine} engine", f"{theirs}  {theirs.seconds / large.seconds:5.1f} times the time")
    report(f"the same with --memory-limit {MEMORY_LIMIT}", analyze(slices, 1, "--memory-limit", MEMORY_LIMIT))
    small = analyze(capture("raw", tenth), repeat)
    report(f"{tenth:,} raw tasks", small)
    report("ten times the tasks", _ratio(large, small))
    unparsed, parsed = (analyze(capture(form, tenth), repeat) for form in ("raw-pytorch", "unified"))
    report(f"PyTorch, {tenth:,} tasks, unparsed", unparsed)
    report("the same run as a database", parsed)
    report("unparsed against the database", _ratio(unparsed, parsed))


def _ratio(cost: Cost, base: Cost) -> str:
    return f"{cost.seconds / base.seconds:7.1f} times the time ({cost.cpu_seconds / base.cpu_seconds:.1f} in CPU)"
