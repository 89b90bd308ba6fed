"""Raw slices against the vendor's parser, under a memory limit and at two sizes; and an unparsed PyTorch folder."""

import shutil
from pathlib import Path

from measuring import Cost, ascendql, check_totals, middle, report
from peers import run_msprof

from ascendql.demo import generate

MEMORY_LIMIT = "1GB"


def measure(tasks: int, repeat: int, peer: Path | None, captures: Path, scratch: Path) -> None:
    """A capture is generated below `captures` only if it is not there yet. The peer runs once."""
    out = scratch / "out"

    def capture(form: str, size: int) -> Path:
        folder = captures / f"{form}-{size}"
        if (folder / "truth.json").exists():
            return next(path for path in folder.iterdir() if path.is_dir())
        return generate(folder, "bench", tasks=size, form=form)

    def analyze(path: Path, turns: int, *options: str) -> Cost:
        costs = []
        for _ in range(turns):
            shutil.rmtree(out, ignore_errors=True)
            costs.append(ascendql("analyze", path, "-o", out, *options))
        check_totals(out, path)
        return middle(costs)

    slices, tenth = capture("raw", tasks), tasks // 10
    megabytes = sum(path.stat().st_size for path in slices.glob("*/data/*")) / 1e6
    large = analyze(slices, repeat)
    report(f"{tasks:,} raw tasks, {megabytes:.0f} MB, median of {repeat}", large)
    if peer:
        theirs, engine = run_msprof(peer, slices, scratch)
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
