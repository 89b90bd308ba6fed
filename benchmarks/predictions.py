"""How far `whatif` is from a second run of the generator in which the change was made, there and back."""

import json
import tempfile
from itertools import product
from pathlib import Path
from typing import Any

import ascendql
from ascendql.demo import generate_job

RANKS, SEED = (2, 4, 8), 11
# The generator's knobs, what `whatif` is told, and its scale from the usual run to the changed one.
CHANGES: dict[str, tuple[dict[str, Any], dict[str, Any], float]] = {
    "MatMulV3 twice as fast": ({"op_scale": {"MatMulV3": 0.5}}, {"kernels": "op_type = 'MatMulV3'"}, 0.5),
    "All kernels four times as fast": ({"kernel_scale": 0.25}, {"kernels": "NOT is_communication"}, 0.25),
    "Rank 1 slower by 35%": ({"slow_rank": 1}, {"kernels": "rank = 1"}, 1.35),
    "Hosts twice as fast": ({"host_scale": 0.5}, {"host": True}, 0.5),
    "Hosts ten times as slow": ({"host_scale": 10}, {"host": True}, 10),
    "Messages halved, --resize": ({"message_scale": 0.5}, {"comm": "TRUE", "resize": True}, 0.5),
    "Messages halved": ({"message_scale": 0.5}, {"comm": "TRUE"}, 0.5),
}


def measure() -> None:
    print("| Ranks | Change | Error | Back |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        usual = {ranks: _run(Path(folder, str(ranks)), ranks) for ranks in RANKS}
        for ranks, (name, (knobs, change, scale)) in product(RANKS, CHANGES.items()):
            (before, before_ns), (after, after_ns) = usual[ranks], _run(Path(folder, f"{name} {ranks}"), ranks, **knobs)
            (there,), (back,) = (
                ascendql.whatif(before, scale=scale, **change),
                ascendql.whatif(after, scale=1 / scale, **change),
            )
            errors = there.gain_ns / (before_ns - after_ns) - 1, back.gain_ns / (after_ns - before_ns) - 1
            print(f"| {ranks} | {name} | {errors[0]:+.1%} | {errors[1]:+.1%} |", flush=True)


def _run(folder: Path, ranks: int, **knobs: Any) -> tuple[Path, int]:
    """A job's result, and its true summed step time."""
    captures = generate_job(folder / "job", "bench", ranks=ranks, seed=SEED, tasks=1000, true_meetings=True, **knobs)
    devices = [json.loads((capture.parent / "truth.json").read_bytes())["devices"][0] for capture in captures]
    step_ns = max(sum(step["end_ns"] - step["start_ns"] for step in device["steps"]) for device in devices)
    return ascendql.analyze(folder / "job", folder / "out", emit="parquet", jobs=1).out, step_ns
