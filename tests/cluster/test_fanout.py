"""Many captures at once: local workers and Dask, and what happens when they die."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest

import ascendql
from ascendql.demo import generate_job
from ascendql.fanout.across import share_across
from ascendql.fanout.spread import divide
from ascendql.options import Resources
from support.needs import ROOT, need_module
from support.results import rows

GB = 10**9
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "pipeline")}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    generate_job(folder, ranks=2, slow_rank=1, slow_kind="link")
    return folder


@pytest.fixture(scope="module")
def serial(job, analysed):
    return analysed(job, emit="parquet", jobs=1)


def tables(out):
    return {table: rows(out, f"FROM {table} ORDER BY ALL") for table in manifest(out)["tables"]}


def manifest(out):
    return json.loads((out / "manifest.json").read_text())


def until(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


@contextmanager
def started(*arguments, **options):
    """Python in a process group of its own, which does not outlive the block."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=ENVIRONMENT, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def analysing(job, out, *options):
    return started("-m", "ascendql", "analyze", job, "-o", out, "--emit", "parquet", *options)


def workers(run):
    found = []
    for child in psutil.Process(run.pid).children():
        with suppress(psutil.Error):
            found += [child] if any("popen_loky" in word for word in child.cmdline()) else []
    return found


def is_working(process, out):
    """It has a file of the run's scratch folder open."""
    with suppress(psutil.Error):
        return any(f".{out.name}.ascendql/scratch" in file.path for file in process.open_files())


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("asked", "captures", "expected"),
    [
        (Resources(), 100, (8, Resources(8 * GB, 1))),
        (Resources(), 4, (4, Resources(16 * GB, 2))),
        (Resources(), 3, (1, Resources(64 * GB, 8))),
        (Resources(memory_limit=2 * GB), 100, (1, Resources(2 * GB, 8))),
        (Resources(threads=4), 100, (2, Resources(32 * GB, 4))),
        (Resources(memory_limit=2 * GB, jobs=16), 2, (2, Resources(GB, 4))),
    ],
)
def test_workers_share_the_cores_and_the_memory(asked, captures, expected):
    assert divide(asked, captures, cores=8, memory=64 * GB) == expected


@pytest.mark.parametrize(
    ("asked", "most_rows", "cores", "memory", "expected"),
    [
        (Resources(), 10**7, 2, 64 * GB, Resources(GB, 2)),
        (Resources(), 500, 200, 1000 * GB, Resources(4 * GB, 8)),
        (Resources(), 3_200_000, 200, 1000 * GB, Resources(20 * GB, 40)),
        (Resources(), 3_200_000, 200, 16 * GB, Resources(8 * GB, 40)),
        (Resources(3 * GB, 4), 3_200_000, 200, 1000 * GB, Resources(3 * GB, 4)),
    ],
)
def test_a_larger_job_is_finished_on_more_cores(asked, most_rows, cores, memory, expected):
    assert share_across(asked, most_rows, cores, memory) == expected


def test_files_written_at_once_equal_those_written_in_turn(job, serial, tmp_path, monkeypatch):
    monkeypatch.setattr("ascendql.fanout.across.usable_cores", lambda cursor: 4)
    ascendql.analyze(job, tmp_path / "out", emit=[])
    assert tables(tmp_path / "out") == tables(serial)


def test_a_script_without_a_guard_survives_a_killed_worker(job, serial, tmp_path):
    out, script = tmp_path / "out", tmp_path / "script.py"
    script.write_text(f"import ascendql\nprint(ascendql.analyze({str(job)!r}, {str(out)!r}, emit=[], jobs=2).errors)")
    with started(script) as run:
        until(lambda: [worker for worker in workers(run) if is_working(worker, out)])[0].kill()
        assert run.communicate()[0] == "[]\n"
    assert tables(out) == tables(serial)
    assert rows(out, "SELECT verdict, culprit_rank FROM jobs") == [("slow_link", 1)]


def test_a_capture_that_keeps_killing_its_worker_fails_by_name(job, tmp_path):
    with analysing(job, tmp_path / "out", "--jobs", 2) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                for worker in workers(run):
                    worker.kill()
            time.sleep(0.01)
        errors = run.communicate()[1]
    assert run.returncode == 2
    assert "Traceback" not in errors
    assert all(f"{path}: its worker was killed 2 times" in errors for path in job.glob("*/PROF_*"))


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_workers_do_not_outlive_the_run(job, tmp_path, how):
    out = tmp_path / "out"
    with analysing(job, out, "--jobs", 2) as run:
        both = until(lambda: len(found := workers(run)) == 2 and found)
        if how == "kill":
            until(lambda: any(is_working(worker, out) for worker in both))
            run.kill()
        else:
            os.killpg(run.pid, signal.SIGINT)
        until(lambda: all(map(is_gone, both)))
        assert "Traceback" not in run.communicate()[1]
    assert not out.exists()


def test_a_corrupt_rank_is_named_and_a_rerun_redoes_only_that_one(job, serial, tmp_path, cli):
    copy, out = shutil.copytree(job, tmp_path / "job"), tmp_path / "out"
    databases = list((copy / "rank0").rglob("*.db"))
    for database in databases:
        database.write_bytes(b"no database" * 1000)
    done = cli("analyze", copy, "-o", out, "--emit", "parquet", "--jobs", 2)
    assert done.returncode == 3
    assert [(entry["status"], "rank0" in entry["path"]) for entry in manifest(out)["captures"]] == [
        ("failed", True),
        ("ok", False),
    ]
    assert "rank0" in done.stderr

    [kept] = (out / "parquet/captures").iterdir()
    os.link(kept, tmp_path / "earlier.parquet")
    earlier = kept.read_bytes()
    for database in databases:
        shutil.copyfile(job / database.relative_to(copy), database)
    done = cli("analyze", copy, "-o", out, "--emit", "parquet", "--jobs", 2)
    assert [entry["reused"] for entry in manifest(out)["captures"]] == [False, True]
    assert "Rank 1 holds up the job" in done.stdout
    assert rows(out, "SELECT job_id FROM captures") == rows(serial, "SELECT job_id FROM jobs") * 2
    assert (tmp_path / "earlier.parquet").read_bytes() == earlier


def test_dask_gives_the_same_tables_though_a_worker_is_killed_and_the_scheduler_lacks_ascendql(job, serial, tmp_path):
    need_module("distributed")
    out, contact = tmp_path / "out", tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    with ExitStack() as stack:
        without_us = "import runpy, sys; sys.modules['ascendql'] = None; runpy.run_module('dask', run_name='__main__')"
        scheduler = stack.enter_context(
            started("-c", without_us, "scheduler", *local, "--port", 0, "--scheduler-file", contact, **quiet)
        )
        until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with pytest.raises(ascendql.AscendqlError, match="has no workers"):
            ascendql.analyze(job, out, scheduler=address)

        worker = ["-m", "dask", "worker", address, *local, "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path]
        both = [psutil.Process(stack.enter_context(started(*worker, **quiet)).pid) for _ in range(2)]
        with need_module("distributed").Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=240)
        run = stack.enter_context(analysing(job, out, "--scheduler", address))
        until(lambda: [process for process in both if is_working(process, out)])[0].kill()
        errors = run.communicate()[1]
        assert run.returncode == 0, errors

        # A run that loses its scheduler says so, and leaves that result as it is.
        run = stack.enter_context(analysing(job, out, "--scheduler", address, "--force"))
        until(lambda: any(is_working(process, out) for process in both))
        scheduler.kill()
        errors = run.communicate()[1]
    assert run.returncode == 2
    assert "went away" in errors
    assert "Traceback" not in errors
    assert tables(out) == tables(serial)


def test_an_unreachable_scheduler_is_a_clear_error(job, tmp_path, cli):
    need_module("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli("analyze", job, "-o", tmp_path / "out", "--scheduler", address)
    assert done.returncode == 2
    assert f"--scheduler {address} cannot be reached" in done.stderr


def test_a_missing_dask_is_named_with_its_remedy(job, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "ascendql.fanout.remote", raising=False)
    with pytest.raises(ascendql.AscendqlError, match=r"needs Dask.*pip install '\.\[dask\]'"):
        ascendql.analyze(job, tmp_path / "out", scheduler="tcp://127.0.0.1:0")
