"""Whole runs on jobs of small ranks: does time grow linearly, and does memory stay flat?"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from ascendql.demo import generate_job
from replay import replay_seconds

SIZES = (16, 64, 256)
PROJECTED_RANKS = 4096
_SAMPLE_SECONDS = 0.1


def measure(sizes: Sequence[int] = SIZES) -> None:
    print("| Ranks | Wall s | s per rank | Peak MB, all processes | Replay s |\n|---|---|---|---|---|")
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        # The first run on a machine parses the stages.
        subprocess.run([sys.executable, "-m", "ascendql", "stages"], check=True, stdout=subprocess.DEVNULL)
        for ranks in sizes:
            folder = Path(scratch, str(ranks))
            generate_job(folder / "job", ranks=ranks, slow_rank=1, ranks_per_host=8)
            seconds, peak = _analyze(folder / "job", folder / "out")
            times.append(seconds)
            replay = replay_seconds(folder / "out")
            print(f"| {ranks} | {seconds:.1f} | {seconds / ranks:.2f} | {peak / 1e6:.0f} | {replay:.1f} |", flush=True)
    slope = (times[-1] - times[-2]) / (sizes[-1] - sizes[-2])
    projected = times[-1] + slope * (PROJECTED_RANKS - sizes[-1])
    print(f"| {PROJECTED_RANKS} (projected) | {projected:.0f} | {projected / PROJECTED_RANKS:.2f} | | |")


def _analyze(job: Path, out: Path) -> tuple[float, int]:
    """Wall seconds, and the highest sampled sum of the resident bytes of the command and its workers."""
    command = [sys.executable, "-m", "ascendql", "analyze", str(job), "-o", str(out)]
    started, peak = time.perf_counter(), 0
    run = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(process.memory_info().rss for process in (run, *run.children(recursive=True))))
        time.sleep(_SAMPLE_SECONDS)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return time.perf_counter() - started, peak


if __name__ == "__main__":
    measure()
