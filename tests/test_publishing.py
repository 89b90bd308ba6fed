"""A result appears whole or not at all, and nothing else is ever lost."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest

import ascendql
from ascendql.engine.run import run_stages
from ascendql.errors import AscendqlError, ResourceError, ResultError
from ascendql.result.manifest import read_manifest
from ascendql.result.publish import list_files, staging
from support.results import edit, rows

# Runs the command, but dies on the spot when the function that argv[1] names is called, or with "after", has returned.
DYING = """
import importlib, os, pathlib, signal, sys
import ascendql.cli, ascendql.result.publish
module, name, when = sys.argv.pop(1).split(":")
owner = pathlib.Path if module == "Path" else importlib.import_module(module)
original = getattr(owner, name)
def die(*arguments):
    if when == "after":
        original(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)
setattr(owner, name, die)
if module == "Path":
    ascendql.result.publish._exchange = lambda left, right: False
ascendql.cli.main()
"""


@pytest.fixture
def out(made, analysed, tmp_path):
    """An earlier result, of another capture."""
    return shutil.copytree(analysed(made("graph")), tmp_path / "results" / "out")


def state(folder):
    return {name: (folder / name).read_bytes() for name in list_files(folder)}


def assert_whole(out, capture):
    manifest = read_manifest(out)
    assert [entry.path for entry in manifest.captures] == [str(capture)]
    assert list_files(out) == sorted([*manifest.all_files(), "manifest.json"])
    assert rows(out, "SELECT count(*) FROM tasks") == [(manifest.captures[0].row_counts["tasks"],)]


@pytest.mark.parametrize(
    ("moment", "survivor"),
    [
        ("ascendql.capture.scan:_insert:after", "old"),
        ("ascendql.emit.parquet:write_parquet:after", "old"),
        ("ascendql.result.catalog:write_catalog:before", "old"),
        ("ascendql.result.manifest:write_manifest:after", "old"),
        ("ascendql.result.publish:_exchange:before", "old"),
        ("ascendql.result.publish:_exchange:after", "new"),
    ],
)
def test_a_killed_run_leaves_a_whole_result_and_a_rerun_cleans_up(made, out, moment, survivor):
    command = [sys.executable, "-c", DYING, moment, "analyze", made(), "-o", out, "--emit", "parquet"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert_whole(out, made("graph") if survivor == "old" else made())
    ascendql.analyze(made(), out, emit="parquet")
    assert_whole(out, made())
    assert os.listdir(out.parent) == ["out"]


def test_where_folders_cannot_be_exchanged_a_rerun_restores_the_earlier_result(made, out):
    before = state(out)
    command = [sys.executable, "-c", DYING, "Path:rename:after", "analyze", made(), "-o", out, "--emit", "parquet"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    with staging(out, []):
        assert state(out) == before


def test_ctrl_c_stops_a_running_stage_and_keeps_the_earlier_result(made, out, tmp_path):
    (tmp_path / "stages").mkdir()
    (tmp_path / "stages/endless.sql").write_text(
        "-- One row.\n-- version: 1\n-- grain: none\nSELECT max(hash(range)) AS top FROM range(1000000000000000)"
    )
    before = state(out)
    command = [sys.executable, "-m", "ascendql", "analyze", made(), "-o", out, "--stages", tmp_path / "stages"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(out.parent.glob(".out*/scratch/*/files/parquet/quality/*")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        try:
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert (state(out), os.listdir(out.parent)) == (before, ["out"])


def test_a_second_run_into_the_same_folder_is_refused(made, out, cli):
    with staging(out, []):
        done = cli("analyze", made(), "-o", out)
    assert (done.returncode, "another run is writing" in done.stderr) == (2, True)
    assert str(out.parent / ".out.ascendql" / "lock") in done.stderr
    assert_whole(out, made("graph"))


def test_an_unreadable_capture_keeps_the_earlier_result(capture, out):
    before = state(out)
    (capture / "host/sqlite/runtime.db").write_bytes(b"garbage " * 999)
    with pytest.raises(AscendqlError, match=r"runtime\.db"):
        ascendql.analyze(capture, out)
    assert (state(out), os.listdir(out.parent)) == (before, ["out"])


def test_too_little_memory_says_what_to_change(made, out):
    before = state(out)
    with pytest.raises(ResourceError, match="--memory-limit"):
        ascendql.analyze(made(), out, memory_limit="1MB")
    assert (state(out), os.listdir(out.parent)) == (before, ["out"])


def test_stages_that_do_not_fit_in_memory_together_are_run_in_turn(made, analysed, tmp_path, monkeypatch):
    def run_if_alone(connection, graph, loaders, sinks, settings):
        if settings.workers > 1:
            raise duckdb.OutOfMemoryException("failed to pin block")
        return run_stages(connection, graph, loaders, sinks, settings)

    expected = rows(analysed(made()), "FROM overall")
    monkeypatch.setattr("ascendql.fanout.unit.run_stages", run_if_alone)
    assert rows(ascendql.analyze(made(), tmp_path / "out", emit=[]).out, "FROM overall") == expected


@pytest.mark.parametrize("room", [20_000, 200_000])
def test_no_room_to_write_says_what_to_change(made, out, cli, room):
    """20 kB stops the copy of a database, and 200 kB the trace."""
    before = state(out)
    done = cli("analyze", made(), "-o", out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (done.returncode, "no room" in done.stderr, "-o" in done.stderr) == (2, True, True)
    assert (state(out), os.listdir(out.parent)) == (before, ["out"])


def test_a_folder_that_is_not_a_result_is_never_replaced(made, tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 1}')
    with pytest.raises(ResultError, match="left alone"):
        ascendql.analyze(made(), tmp_path)
    assert os.listdir(tmp_path) == ["manifest.json"]


def test_the_users_own_files_in_a_result_survive(made, out):
    (out / "trace" / "my cut.json").write_text("mine")
    ascendql.analyze(made(), out, emit="parquet")
    assert state(out / "trace") == {"my cut.json": b"mine"}


def test_a_result_inside_the_capture_leaves_the_captures_files_alone(capture):
    before = state(capture)
    for _ in range(2):
        ascendql.analyze(capture, capture / "out", emit="parquet", force=True)
    for refused in (capture, capture / "host", capture.parent):
        with pytest.raises(ResultError):
            ascendql.analyze(capture, refused)
    shutil.rmtree(capture / "out")
    assert state(capture) == before


def test_only_a_changed_capture_or_option_is_analysed_again(capture, tmp_path):
    def reused(**options):
        return ascendql.analyze(capture, tmp_path / "out", emit="parquet", **options).captures[0].reused

    assert (reused(), reused(threads=1)) == (False, True)
    edit(capture / "host/sqlite/ge_info.db", "UPDATE TaskInfo SET op_name = 'Changed'")
    assert (reused(), reused()) == (False, True)
    next((tmp_path / "out/parquet/tasks").iterdir()).unlink()
    assert (reused(), reused(aicpu_match="shared")) == (False, False)


def test_a_result_of_a_newer_format_is_neither_opened_nor_replaced(made, out):
    manifest = json.loads((out / "manifest.json").read_text())
    (out / "manifest.json").write_text(json.dumps(manifest | {"format_version": manifest["format_version"] + 1}))
    for use in (lambda: ascendql.connect(out), lambda: ascendql.analyze(made(), out)):
        with pytest.raises(ResultError, match="upgrade ascendql"):
            use()
