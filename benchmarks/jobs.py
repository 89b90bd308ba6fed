"""Generates jobs of many ranks, and measures a run together with its workers."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from ascendql.demo import generate_job

_SAMPLE_SECONDS = 0.1


class JobCost(NamedTuple):
    """`alone_seconds` is the time before the first worker starts and after the last one ends."""

    seconds: float
    alone_seconds: float
    peak_mb: float


def job_parser(description: str | None, repeat: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--captures", type=Path, metavar="DIR", help="keep the generated captures here")
    parser.add_argument("--repeat", type=int, default=repeat, help="figures are medians of this many runs")
    return parser


def kept_job(captures: Path, ranks: int, tasks: int | None = None) -> Path:
    """A job with a slow rank, of about 520 tasks a rank or else `tasks`. It is generated unless it is there."""
    folder = captures / (f"ranks-{ranks}x{tasks}" if tasks else f"ranks-{ranks}")
    if not (folder / f"rank{ranks - 1}" / "truth.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        generate_job(folder, "bench" if tasks else "train", ranks=ranks, tasks=tasks, slow_rank=1, ranks_per_host=8)
    return folder


def analyze_job(job: Path, out: Path, *options: str, environment: Mapping[str, str] | None = None) -> JobCost:
    """Into a new folder. The peak is the highest sampled sum of the resident bytes of the command and its workers."""
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    command = [sys.executable, "-m", "ascendql", "analyze", str(job), "-o", str(out), *options]
    started, peak, with_workers = time.perf_counter(), 0, []
    run = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    while run.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children = run.children()
            peak = max(peak, sum(process.memory_info().rss for process in (run, *children)))
            if any("popen_loky" in word for child in children for word in child.cmdline()):
                with_workers.append(time.perf_counter())
        time.sleep(_SAMPLE_SECONDS)
    seconds = time.perf_counter() - started
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    return JobCost(seconds, seconds - (with_workers[-1] - with_workers[0] if with_workers else 0), peak / 1e6)


def median_cost(costs: Sequence[JobCost]) -> JobCost:
    return JobCost(*map(median, zip(*costs, strict=True)))
