"""How each stage's cost grows from 50,000 to 500,000 tasks. One that is quadratic shows here first."""

import tempfile
from pathlib import Path

from measuring import ascendql, report

from ascendql.demo import generate
from ascendql.options import OUTPUTS
from ascendql.result.manifest import read_manifest

SIZES = (50_000, 500_000)
REPEAT = 2
# The growth of a stage that takes less than this on the larger capture is noise.
LEAST_SECONDS = 0.1


def measure() -> None:
    small, large = map(_fastest, SIZES)
    growth = {name: time / max(small[name], 0.001) for name, time in large.items() if time >= LEAST_SECONDS}
    report("all stages", f"{sum(large.values()) / sum(small.values()):5.1f} times")
    for name in sorted(growth, key=lambda name: -growth[name])[:10]:
        report(f"  {name}", f"{growth[name]:5.1f} times  ({small[name]:.3f} s, {large[name]:.3f} s)")


def _fastest(tasks: int) -> dict[str, float]:
    """On one thread, so that no stage waits for another's core."""
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        capture, out = generate(Path(folder) / "input", "bench", tasks=tasks), Path(folder) / "out"
        runs = []
        for _ in range(REPEAT):
            ascendql("analyze", capture, "-o", out, "--force", "--threads", "1", "--emit", ",".join(OUTPUTS))
            runs.append(read_manifest(out).captures[0].seconds)
    return {name: min(run[name] for run in runs) for name in runs[0]}
