import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from syrupy.extensions.amber import AmberSnapshotExtension

import ascendql
from ascendql.demo import generate
from ascendql.engine.cache import digest
from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.library import load_graph
from ascendql.loaders import threshold_loaders
from ascendql.options import DEFAULT_OUTPUTS, Options
from ascendql.thresholds import parse_overrides
from support.host import with_stack_ids
from support.needs import ROOT, need_shared
from support.results import writable_copy
from support.samples import Samples

pytest_plugins = ["support.model_jobs", "support.perfetto", "support.selection"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A capture whose clocks all start at 0 and tick once a nanosecond, with default options.
PLAIN_CAPTURE = {"host_mhz": 1000, "host_anchor_tick": 0, "host_anchor_ns": 0, "wall_offset_ns": 0, "begin_ns": 0}
PLAIN_DEVICE = {"tick_mhz": 1000, "anchor_tick": 0, "anchor_ns": 0, "begin_ns": 0, "has_batches": True, "chip_id": 5}
GIVEN = {"src_capture": [PLAIN_CAPTURE], "src_devices": [PLAIN_DEVICE], "params": [asdict(Options())]}
ROW_DEFAULTS = {"device_id": 0, "is_warmup": False}


class InSnapshotsFolder(AmberSnapshotExtension):
    @classmethod
    def dirname(cls, *, test_location):
        return str(ROOT / "snapshots")


@pytest.fixture
def snapshot(snapshot):
    return snapshot.use_extension(InSnapshotsFolder)


@pytest.fixture(scope="session")
def run_stage():
    """Rows in, rows out. Any table upstream of the stage can be given; a source that is not is empty.

    A column that a row lacks is NULL, but for ROW_DEFAULTS and row_id. Every grain on the way is audited.
    `also` names further tables that the query reads, and `overrides` is a dictionary of thresholds.
    """

    def run(stage, /, columns="*", order="ALL", where="TRUE", also=(), overrides=(), **tables):
        graph, found = load_graph(), []
        if "rec_calls" in tables:
            tables |= with_stack_ids(tables["rec_calls"])
        for name, given in tables.items():
            assert {column for row in given for column in row} <= set(graph[name].columns), f"unknown column in {name}"
        loaders = threshold_loaders(parse_overrides(overrides))
        for name, given in (GIVEN | tables).items():
            base = ROW_DEFAULTS | (GIVEN[name][0] if name in GIVEN else {})
            numbered = [base | {"row_id": number} | row for number, row in enumerate(given, 1)]
            loaders[name] = query_loader(select_rows(graph[name].columns, numbered))
        query = f"SELECT {columns} FROM {stage} WHERE {where} ORDER BY {order}"
        sink = Sink("test/result", (stage, *also), lambda cursor: found.extend(cursor.execute(query).fetchall()))
        with open_database(threads=1) as connection:
            run_stages(connection, graph, loaders, [sink], Settings(workers=1, audit_private=True))
        return found

    return run


@pytest.fixture(scope="session")
def shared():
    return need_shared()


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """once(key, make) calls make(folder) with a new folder, once for all workers, and gives the path it returned."""
    base = tmp_path_factory.getbasetemp()
    common = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "once"
    common.mkdir(exist_ok=True)

    def get(key, make):
        note = common / digest(key)
        with FileLock(note.with_suffix(".lock")):
            if not note.exists():
                note.write_bytes(os.fsencode(make(Path(tempfile.mkdtemp(dir=common)))))
            return Path(os.fsdecode(note.read_bytes()))

    return get


@pytest.fixture(scope="session")
def made(once):
    """made("graph", seed=2) is a generated capture with truth.json beside it. All tests share it: do not change it."""

    def make(scenario="train", form="sqlite", **knobs):
        key = "made", scenario, form, sorted(knobs.items())
        return once(key, lambda folder: generate(folder, scenario, form=form, **knobs))

    return make


@pytest.fixture(scope="session")
def analysed(once):
    """analysed(path) is the result for a capture that no test changes, shared by all tests: do not change it."""

    def analyse(path, emit=DEFAULT_OUTPUTS, **options):
        outputs = sorted({"parquet", *(emit.split(",") if isinstance(emit, str) else emit)})
        key = "analysed", path, outputs, sorted(options.items())
        return once(key, lambda folder: ascendql.analyze(path, folder / "out", emit=outputs, **options).out)

    return analyse


@pytest.fixture(scope="session")
def samples(made, once):
    """samples.capture("made/train") and samples.answers("made/train"), for comparing with the vendor."""
    return Samples(made, once)


@pytest.fixture
def capture(made, tmp_path):
    """A generated capture of this test's own, to change or damage."""
    return writable_copy(made(), tmp_path / "input" / made().name)


@pytest.fixture(scope="session")
def cli():
    """Run the command as a user would. No run may end in a traceback."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "ascendql", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
