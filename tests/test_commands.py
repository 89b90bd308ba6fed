"""The general commands, as a user runs them."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.dataset
import pyarrow.parquet
import pytest
from typer.main import get_command

import ascendql
from ascendql.cli import app
from ascendql.library import load_graph
from support.needs import need_program
from support.results import rows

HEADER = "-- One row per operator type.\n-- version: 1\n-- grain: op_type\n"


def test_every_help_has_an_example():
    commands = get_command(app).commands
    assert [name for name, command in commands.items() if f"Example:\n  ascendql {name}" not in command.help] == []


def test_help_imports_nothing_heavy():
    script = "import sys, ascendql.cli; print([m for m in ('duckdb', 'sqlglot', 'jinja2', 'rich') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_demo_is_analysed_and_queried(cli, tmp_path):
    assert cli("demo", tmp_path / "demo", "--tasks", 300).returncode == 0
    done = cli("analyze", tmp_path / "demo", "-o", tmp_path / "out")
    assert (done.returncode, "Next:" in done.stdout) == (0, True)
    truth = json.loads((tmp_path / "demo/truth.json").read_text())["devices"][0]
    answer = cli("query", tmp_path / "out", "SELECT computing_ns, uncovered_ns FROM overall", "--format", "json")
    assert json.loads(answer.stdout) == [
        {"computing_ns": truth["compute_ns"], "uncovered_ns": truth["communication_not_overlapped_ns"]}
    ]
    assert cli("demo", tmp_path / "demo").returncode == 2


def test_query_sees_the_tables_that_it_names_or_lists(cli, made, analysed):
    def lines(sql):
        return cli("query", analysed(made()), sql, "--format", "csv").stdout.split()

    assert lines("SELECT count(*) AS n FROM Devices") == ["n", "1"]
    assert lines("SHOW TABLES")[1:] == sorted(stage.name for stage in load_graph().public())


def test_query_prints_exact_numbers_and_harmless_text(cli, made, analysed):
    sql = "SELECT 1783623347350414193 AS ns, -5 AS less, NULL AS unknown, '=1+1' || chr(27) || '[2J' AS name"
    table, as_csv = (cli("query", analysed(made()), "--format", form, input=sql).stdout for form in ("table", "csv"))
    assert table.splitlines()[2].split() == ["1783623347350414193", "-5", "NULL", "=1+1\\x1b[2J"]
    assert as_csv == "ns,less,unknown,name\n1783623347350414193,-5,,'=1+1\x1b[2J\n"


def test_query_prints_a_time_with_a_zone(cli, made, analysed):
    sql = "SET TimeZone = 'UTC'; SELECT to_timestamp(86400) AS t, 1 AS t"
    assert cli("query", analysed(made()), sql, "--format", "csv").stdout == "t,t\n1970-01-02 00:00:00+00,1\n"


def test_ctrl_c_stops_a_query(made, analysed):
    sql = "SELECT 'started'; SELECT max(hash(range)) FROM range(1000000000000000)"
    command = [sys.executable, "-u", "-m", "ascendql", "query", analysed(made()), sql]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        try:
            assert (process.communicate(timeout=30)[1].strip(), process.returncode) == (b"", 130)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("query", "OUT", "SELECT nothing FROM kernels"), "nothing"),
        (("query", "nowhere", "SELECT 1"), "nowhere is not an ascendql result"),
        (("analyze", "nowhere"), "nowhere does not exist"),
        (("analyze", "OUT"), "holds no capture"),
        (("analyze", "OUT", "--emit", "pdf"), "--emit takes"),
        (("analyze", "OUT", "--memory-limit", "lots"), "--memory-limit takes"),
        (("lineage", "kernels.nothing"), "kernels has no column nothing"),
    ],
)
def test_bad_usage_is_explained(cli, made, analysed, tmp_path, arguments, message):
    done = cli(*(analysed(made()) if word == "OUT" else word for word in arguments), cwd=tmp_path)
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


def zero_the_pages(content):
    """The footer stays, so the file opens and fails only when its rows are read."""
    footer = int.from_bytes(content[-8:-4], "little") + 8
    return content[:4] + bytes(len(content) - footer - 4) + content[-footer:]


@pytest.mark.parametrize(
    ("files", "damage", "message"),
    [
        ("parquet/*/*", lambda content: content[:100], "--force"),
        ("parquet/*/*", zero_the_pages, "--force"),
        ("manifest.json", lambda content: content[:100], "manifest.json"),
        ("manifest.json", lambda content: json.dumps(json.loads(content) | {"tables": 1}).encode(), "manifest.json"),
    ],
    ids=["cut", "zeroed", "cut-manifest", "mistyped-manifest"],
)
def test_every_command_explains_a_damaged_result(cli, made, analysed, tmp_path, files, damage, message):
    out = shutil.copytree(analysed(made("train", form="unified")), tmp_path / "out")
    for path in out.glob(files):
        path.write_bytes(damage(path.read_bytes()))
    commands = ["summary", "top", "findings", "steps", "steps --global-iteration 1", "memory", "trace -o cut.json"]
    for command in (*commands, f"compare {out.name}"):
        done = cli(*command.split(), out.name, cwd=tmp_path)
        assert (done.returncode, message in done.stderr) == (2, True), f"{command}: {done.stderr}"


def test_stages_and_lineage_show_the_graph(cli):
    stages = {stage["name"]: stage for stage in json.loads(cli("stages", "--format", "json").stdout)}
    assert stages["tasks"]["grain"] == "task_uid"
    assert "src_ascend_task.duration  (device/ascend_task.db AscendTask)" in cli("lineage", "tasks.duration_ns").stdout


def test_an_analysts_stages_are_run_and_written_like_ours(made, tmp_path):
    stages = tmp_path / "stages"
    stages.mkdir()
    by_type = "SELECT op_type, sum(duration_ns) AS total_ns FROM kernels GROUP BY ALL"
    (stages / "by_type.sql").write_text(f"\ufeff{HEADER}{by_type};".replace("\n", "\r\n"), encoding="utf-8")
    (stages / "slow.sql").write_text("-- One row per rank.\n-- version: 2\n-- grain: rank\nSELECT rank FROM stragglers")
    out = ascendql.analyze(made(), tmp_path / "out", emit="parquet", stages=stages).out
    assert set(rows(out, "SELECT op_type, total_ns FROM by_type")) == set(rows(out, by_type))
    assert rows(out, "SELECT DISTINCT rank, typeof(total_ns) FROM by_type") == [(0, "BIGINT")]
    assert json.loads((out / "manifest.json").read_text())["stage_versions"]["slow"] == 2
    (stages / "by_type.sql").write_text(f"{HEADER}SELECT op_type FROM kernels")
    with pytest.raises(ascendql.AscendqlError, match=r"by_type\.sql: its grain is not unique"):
        ascendql.analyze(made(), out, emit="parquet", stages=stages)


def test_every_table_has_one_documented_schema_for_all_inputs(made, analysed):
    for stage in load_graph().public():
        folders = [
            analysed(made("train", form=form)) / "parquet" / stage.name for form in ("sqlite", "unified", "text")
        ]
        schemas = [pyarrow.parquet.read_schema(file) for folder in folders for file in folder.iterdir()]
        assert len(schemas) >= 3
        assert all(schema.equals(schemas[0]) and schema.names == list(stage.columns) for schema in schemas)
        assert json.loads(schemas[0].metadata[b"ascendql"])["description"] == stage.header.description
        assert pyarrow.dataset.dataset(folders[0]).to_table().num_rows == len(
            rows(folders[0].parents[1], f"FROM {stage.name}")
        )


def test_a_moved_result_opens_in_the_stock_shell(made, analysed, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    shell = need_program("duckdb", "ASCENDQL_DUCKDB")
    moved = shutil.copytree(analysed(made()), tmp_path / "moved")
    sql = """SELECT count(*) FROM kernels;
        SELECT comment FROM duckdb_columns() WHERE table_name = 'tasks' AND column_name = 'end_ns'"""
    done = subprocess.run(
        [shell, "-init", "catalog.sql", "-noheader", "-list", "-c", sql], cwd=moved, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [str(len(rows(moved, "FROM kernels"))), "start_ns + duration_ns"]
