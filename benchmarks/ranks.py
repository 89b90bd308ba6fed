"""Whole runs on jobs of small ranks: does time grow linearly, and does memory stay flat?"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from jobs import analyze_job, job_parser, kept_job, median_cost

from ascendql.library import load_graph
from replay import replay_seconds

SIZES = (16, 256, 1024)


def measure(
    sizes: Sequence[int] = SIZES, repeat: int = 1, captures: Path | None = None, results: Path | None = None
) -> None:
    load_graph()  # The first run on a machine parses the stages.
    print("| Ranks | Wall s | s per rank | Without workers, s | Peak MB, all processes | Replay s |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as scratch:
        for ranks in sizes:
            job, out = kept_job(captures or Path(scratch), ranks), (results or Path(scratch)) / f"out-{ranks}"
            seconds, alone, peak = median_cost([analyze_job(job, out) for _ in range(repeat)])
            figures = f"{seconds:.1f} | {seconds / ranks:.2f} | {alone:.1f} | {peak:.0f} | {replay_seconds(out):.1f}"
            print(f"| {ranks:,} | {figures} |", flush=True)


if __name__ == "__main__":
    parser = job_parser(__doc__, repeat=1)
    parser.add_argument("sizes", type=int, nargs="*", default=SIZES, metavar="RANKS")
    parser.add_argument("--results", type=Path, metavar="DIR", help="keep each result here, as out-RANKS")
    measure(**vars(parser.parse_args()))
