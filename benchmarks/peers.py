"""The vendor's tools, run on copies and next to them: they write to their input and to the current folder."""

import os
import shutil
import sys
from pathlib import Path

from measuring import Cost, measure


def run_msprof(msprof: Path, capture: Path, scratch: Path) -> tuple[Cost, str]:
    """`export timeline`, then `export summary`; and which of its engines did the work."""
    copy = Path(shutil.copytree(capture, scratch / "peer" / capture.name))
    for device in copy.glob("device_*"):
        # It exports a table only if there is a raw file of that kind.
        for kind in ("ts_track", "aicpu"):
            first = device / "data" / f"{kind}.data.{device.name.removeprefix('device_')}.slice_0"
            if not first.exists():
                first.write_bytes(b"\0")
    os.sync()
    export = (sys.executable, msprof.absolute(), "export")
    costs = [measure(*export, kind, "-dir", copy, folder=copy.parent) for kind in ("timeline", "summary")]
    # It exits with 0 whatever happens.
    for pattern in ("msprof_*.json", "op_summary_*.csv"):
        if not any((copy / "mindstudio_profiler_output").glob(pattern)):
            sys.exit(f"{msprof} wrote no {pattern}; see {copy / 'mindstudio_profiler_log'}")
    engine = "native" if any((copy / "mindstudio_profiler_log").glob("msprof_analysis_*.log")) else "script"
    shutil.rmtree(copy.parent)
    seconds, cpu_seconds, peaks = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(peaks)), engine


def run_advisor(program: Path, capture: Path, scratch: Path) -> Cost:
    """`msprof-analyze advisor all`."""
    copy = Path(shutil.copytree(capture, scratch / "peer" / capture.name, copy_function=shutil.copyfile))
    for folder in (copy, *(path for path in copy.rglob("*") if path.is_dir())):
        folder.chmod(0o750)
    found = Path(shutil.which(program) or program).absolute()
    cost = measure(found, "advisor", "all", "-d", copy, "-o", copy.parent, "--force", folder=copy.parent)
    if not any(copy.parent.glob("*.html")):
        sys.exit(f"{program} wrote no report in {copy.parent}")
    shutil.rmtree(copy.parent)
    return cost
