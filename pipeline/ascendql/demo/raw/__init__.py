"""The raw forms of a capture: the bytes that the vendor's parser would turn into the tables of the other forms."""

from __future__ import annotations

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ascendql.demo.capture import Capture
from ascendql.demo.pytorch.profiler import group_hash
from ascendql.demo.raw.device import Device
from ascendql.demo.raw.framework import Framework
from ascendql.demo.raw.host import Host
from ascendql.demo.raw.slices import Folder, Names
from ascendql.demo.settings import Settings

SLICE_BYTES = 2 << 20


def write_raw(simulate: Callable[[Settings, Path], Path], settings: Settings, out: Path, rank: int) -> Path:
    """Simulate the run as split tables and, for PyTorch, as a database too; then write those as raw files."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".tables-") as scratch:
        tables = last = simulate(replace(settings, form="sqlite"), Path(scratch, "sqlite"))
        if settings.form == "raw":
            write_slices(tables, out / tables.name)
        else:
            parsed = replace(settings, form="unified")
            last = simulate(parsed, Path(scratch, "unified"))
            _write_pytorch(tables, last, out / last.name, Capture(parsed, Path(scratch), rank))
        truth = json.loads((last.parent / "truth.json").read_bytes()) | {"form": settings.form}
    (out / "truth.json").write_text(json.dumps(truth, indent=1) + "\n")
    return out / last.name


def write_slices(
    source: Path, target: Path, slice_bytes: int = SLICE_BYTES, framework: Framework | None = None
) -> None:
    """From a generated PROF_* folder with tables. A slice ends when it has passed `slice_bytes`."""
    names, flips = Names(_framework_hashes(source) if framework else {}), {}
    for directory in sorted(source.glob("device_*")):
        with closing(Folder(directory, target / directory.name, slice_bytes)) as folder:
            device = Device(directory, folder, names)
            flips[device.id] = device.write()
    with closing(Folder(source / "host", target / "host", slice_bytes)) as folder:
        host = Host(folder, names, framework.call_threads() if framework else {})
        for marked in framework.ranges() if framework else ():
            host.write_range(*marked)
        host.write(flips)


def _framework_hashes(tables: Path) -> dict[str, str]:
    """A framework's metadata finds a group by the real hash of its name, which the simulated tables do not use."""
    with closing(sqlite3.connect(tables / "host" / "sqlite" / "ge_hash.db")) as database:
        return {key: group_hash(name) for key, name in database.execute("SELECT hash_key, hash_value FROM GeHashInfo")}


def _write_pytorch(tables: Path, parsed: Path, target: Path, capture: Capture) -> None:
    shutil.copytree(parsed, target, ignore=shutil.ignore_patterns("ASCEND_PROFILER_OUTPUT"))
    (path,) = parsed.glob("*/ascend_pytorch_profiler_*.db")
    with closing(sqlite3.connect(path)) as database:
        framework = Framework(database, capture.pid, lambda instant: capture.ticks(instant - capture.wall(0)))
        framework.write(target / "FRAMEWORK")
        write_slices(tables, target / tables.name, framework=framework)
