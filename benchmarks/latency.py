"""What a user waits for in small things."""

import tempfile
from pathlib import Path

from measuring import ascendql, middle, report

from ascendql.demo import generate

REPEAT = 7


def quick_commands(capture: Path, out: Path) -> dict[str, list[str | Path]]:
    """For an `out` that holds the result of `capture`."""
    return {
        "a rerun on the unchanged capture": ["analyze", capture, "-o", out],
        "query": ["query", out, "SELECT op_type, sum(duration_ns) FROM kernels GROUP BY ALL"],
        "--help": ["--help"],
    }


def measure() -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        capture, out = generate(Path(folder) / "input"), Path(folder) / "out"
        commands: dict[str, list[str | Path]] = {
            "520 tasks, --emit parquet": ["analyze", capture, "-o", out, "--force", "--emit", "parquet"],
            "520 tasks, default outputs": ["analyze", capture, "-o", out, "--force"],
            **quick_commands(capture, out),
        }
        for name, command in commands.items():
            report(name, middle([ascendql(*command) for _ in range(REPEAT)]))
