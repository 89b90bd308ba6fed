"""What the replay adds to a run on 500,000 tasks, and how `whatif` over all steps grows.

`ranks.py` gives the replay's share of a run on many ranks.
"""

import tempfile
from pathlib import Path

from measuring import analyze_afresh, ascendql, middle, report

from ascendql import connect
from ascendql.demo import generate
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest

SIZES = (125_000, 500_000)
TURNS = 2
NO_REPLAY = ("--set", "replay_step_work=0")


def measure() -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        small, large = (generate(Path(folder) / str(tasks), "bench", tasks=tasks) for tasks in SIZES)
        outs = [Path(folder) / f"out-{tasks}" for tasks in SIZES]
        analyze_afresh(small, outs[0], "--emit", "parquet")
        turns = [(analyze_afresh(large, outs[1], *NO_REPLAY), analyze_afresh(large, outs[1])) for _ in range(TURNS)]
        without, replayed = map(middle, zip(*turns, strict=True))
        report(f"{SIZES[1]:,} tasks without the replay", without)
        report("with it", f"{replayed}  {replayed.seconds / without.seconds - 1:+.1%}")
        report("its stages", f"{replay_seconds(outs[1]):7.2f} s")
        with connect(outs[1]) as connection:
            steps = connection.execute("SELECT list(step_id), sum(weight) FROM replayed_steps").fetchall()[0]
        report("replayed steps", f"{steps[0]} of {steps[1]}")
        costs = [ascendql("whatif", out, "--kernels", "op_type LIKE 'MatMul%'", "--scale", "0.5") for out in outs]
        for tasks, cost in zip(SIZES, costs, strict=True):
            report(f"whatif over all steps of {tasks:,} tasks", cost)
        report("four times the tasks", f"{costs[1].seconds / costs[0].seconds:7.1f} times the time")


def replay_seconds(out: Path) -> float:
    """Summed over the stages that only savings and the critical path need. They overlap, so this is high."""
    stages = {stage.name for stage in load_graph() if {"replay", "savings"} & set(stage.path.parts[-3:-1])}
    return sum(seconds for name, seconds in read_manifest(out).seconds.items() if name in {*stages, "remedies"})
