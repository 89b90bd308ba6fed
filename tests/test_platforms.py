"""The commands in surroundings other than a UTF-8 terminal on Linux."""

import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
import sqlglot

import ascendql
from ascendql.errors import AscendqlError
from ascendql.library import load_graph
from support.fruit import build_in, stage
from support.needs import ROOT
from support.results import rows

COMMAND = [sys.executable, "-m", "ascendql"]


def test_a_job_is_analysed_without_the_calls_that_windows_lacks(made, tmp_path, monkeypatch):
    def unsupported(*arguments, **options):
        raise NotImplementedError

    monkeypatch.setattr("pathlib.Path.is_mount", unsupported)
    monkeypatch.setattr("os.link", unsupported)
    monkeypatch.delattr("os.sched_getaffinity")
    monkeypatch.delattr("signal.pthread_sigmask")
    # On Windows, neither the standard library nor loky uses the call that is hidden here.
    monkeypatch.setattr("multiprocessing.resource_tracker._HAVE_SIGMASK", False)
    monkeypatch.setattr("loky.backend.resource_tracker._HAVE_SIGMASK", False, raising=False)
    out = tmp_path / "out"
    ascendql.analyze([made(), made(rank=1)], out, emit="parquet", jobs=2)
    assert rows(out, "SELECT rank FROM devices ORDER BY rank") == [(0,), (1,)]
    assert [entry.reused for entry in ascendql.analyze(made(), out, emit="parquet").captures] == [True]


def test_the_project_has_no_symbolic_link_which_windows_would_check_out_as_text():
    assert [path for top in ("pipeline", "sql") for path in (ROOT / top).rglob("*") if path.is_symlink()] == []


@pytest.mark.parametrize("count", [1, 1_000_000])
def test_a_closed_pipe_is_silent_and_no_failed_gate(made, analysed, count):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*COMMAND, "query", analysed(made()), f"FROM range({count})", "--format", "csv"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('duckdb').sql('SELECT nothing')"])
def test_a_bug_is_called_one_and_is_no_failed_gate(fault):
    script = f"import ascendql.cli as c, ascendql.thresholds as t; t.threshold_rows = lambda: {fault}; c.main()"
    done = subprocess.run([sys.executable, "-c", script, "thresholds"], capture_output=True, text=True)
    assert (done.returncode, "a bug in ascendql" in done.stderr, "Traceback" in done.stderr) == (70, True, False)


def test_text_that_stdout_cannot_encode_is_escaped_and_json_stays_exact(cli, made, analysed):
    def printed(form):
        sql = "SELECT '算子é' || chr(128512) AS name"
        latin = {"env": os.environ | {"PYTHONIOENCODING": "latin-1"}, "encoding": "latin-1"}
        return cli("query", analysed(made()), sql, "--format", form, **latin).stdout

    assert printed("table").split()[-1] == "\\u7b97\\u5b50é\\U0001f600"
    assert json.loads(printed("json")) == [{"name": "算子é\U0001f600"}]


@pytest.mark.parametrize(("form", "shown"), [("csv", rb"a\x1b[2J\x9b"), ("json", rb"a\u001b[2J\u009b")])
def test_no_format_sends_an_escape_sequence_to_a_terminal(made, analysed, form, shown):
    screen, terminal = pty.openpty()
    sql = "SELECT 'a' || chr(27) || '[2J' || chr(155) AS name"
    subprocess.run([*COMMAND, "query", analysed(made()), sql, "--format", form], stdout=terminal, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as file:
        assert shown in file.read(1000)


@pytest.mark.parametrize(("name", "cause"), [("a\\b", "backslash"), (os.fsdecode("结果".encode("gbk")), "not UTF-8")])
def test_a_folder_whose_name_duckdb_cannot_use_is_named(made, analysed, tmp_path, name, cause):
    with pytest.raises(AscendqlError, match=cause) as raised:
        ascendql.analyze(made(), tmp_path / name / "out")
    assert (f"{tmp_path / name}," in str(raised.value), os.listdir(tmp_path)) == (True, [])
    with pytest.raises(AscendqlError, match=cause):
        ascendql.connect(shutil.copytree(analysed(made()), tmp_path / name / "moved"))


@pytest.mark.parametrize(
    "damage",
    [lambda held: held[:-9], lambda held: b"[]", lambda held: held.replace(b"VARCHAR", b"VARCHAX"), lambda held: b""],
)
def test_a_damaged_stage_cache_is_made_again(tmp_path, damage):
    first = build_in(tmp_path, a=stage("FROM fruit"))
    whole = (tmp_path / "cache.json").read_bytes()
    (tmp_path / "cache.json").write_bytes(damage(whole))
    assert (build_in(tmp_path).stages, (tmp_path / "cache.json").read_bytes()) == (first.stages, whole)


def test_no_lambda_is_written_with_an_arrow_which_duckdb_2_refuses():
    def has_arrow(sql):
        return "->" in sql and any(
            token.token_type == sqlglot.TokenType.ARROW for token in sqlglot.tokenize(sql, "duckdb")
        )

    assert (has_arrow("list_filter(a, x -> x)"), has_arrow("list_filter(a, LAMBDA x: x = '->')")) == (True, False)
    graph = load_graph()
    texts = {stage.name: "\n".join([stage.sql, *stage.queries.values()]) for stage in graph} | {"macros": graph.macros}
    assert [name for name, sql in texts.items() if has_arrow(sql)] == [], "write LAMBDA x: ..., or json_extract()"
