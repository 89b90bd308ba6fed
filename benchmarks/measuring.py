"""Runs a command, measures it, and checks that it was right."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ascendql import connect
from ascendql.demo import generate


class Cost(NamedTuple):
    """`peak_mib` is the resident peak of the largest process."""

    seconds: float
    cpu_seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s  ({self.cpu_seconds:6.1f} s CPU)  {self.peak_mib:6.0f} MiB"


def measure(*command: str | Path, folder: Path | None = None) -> Cost:
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, stdin=subprocess.DEVNULL, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read()[-2000:].decode(errors='replace')}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def ascendql(*arguments: str | Path) -> Cost:
    return measure(sys.executable, "-m", "ascendql", *arguments)


def analyze_afresh(capture: Path, out: Path, *options: str) -> Cost:
    """Into a new folder, as the peers write, and with no earlier writes still under way."""
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    return ascendql("analyze", capture, "-o", out, *options)


def kept_capture(captures: Path, form: str, tasks: int, derived: bool = False) -> Path:
    """It is generated below `captures` only if it is not there yet."""
    folder = captures / f"{form}{'-derived' if derived else ''}-{tasks}"
    if (folder / "truth.json").exists():
        return next(path for path in folder.iterdir() if path.is_dir())
    return generate(folder, "bench", tasks=tasks, form=form, derived=derived)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*(median(values) for values in zip(*costs, strict=True)))


def report(what: str, figure: object) -> None:
    print(f"{what:<52}{figure}", flush=True)


def check_totals(out: Path, capture: Path) -> None:
    """A fast run with the wrong answer is no result."""
    (truth,) = json.loads((capture.parent / "truth.json").read_bytes())["devices"]
    expected = [(truth["compute_ns"], truth["communication_not_overlapped_ns"], truth["free_ns"])]
    with connect(out) as connection:
        found = connection.execute("SELECT computing_ns, uncovered_ns, free_ns FROM overall").fetchall()
    if found != expected:
        sys.exit(f"computing, uncovered and free are {found}, but truth.json has {expected}")
    report("computing, uncovered and free time", "equal truth.json")
