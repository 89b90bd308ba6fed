"""A user's stage that has the name of one of our newer tables."""

import json
import shutil

import pytest

import ascendql
from ascendql.errors import StageError
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest
from ascendql.result_marks import FIRST_TABLES
from support.fruit import stage
from support.needs import ROOT
from support.results import rows

PYTHON_READER = '''"""One row.

version: 1
grain: none
"""
READS = {"mine": "SELECT n FROM ledger"}
COLUMNS = {"n": ("BIGINT", "kernels")}


def run(mine):
    return mine
'''
READERS = {
    "ledger.sql": stage("SELECT device_id, count(*) AS n  -- kernels\nFROM kernels GROUP BY ALL", grain="device_id"),
    "gaps.sql": stage("SELECT ledger.n + 1 AS n FROM ledger"),
    "blocks.sql": stage("SELECT 1 AS n", scope="private"),
    "more_blocks.sql": stage("SELECT n FROM gaps", into="blocks"),
    "layers.sql": stage("WITH ledger AS (SELECT n FROM blocks) SELECT sum(n) AS n FROM ledger"),
    "savings.sql": stage("SELECT job_id, (SELECT sum(n) FROM ledger) AS n FROM jobs"),
    "changes.sql": stage("SELECT 'mine' AS check_id, n AS cost_ns, 'Mine.' AS message FROM gaps", into="checks"),
    "faults.py": PYTHON_READER,
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Every other table of ours, private or public, has a namesake too."""
    taken = FIRST_TABLES | {"checks"} | {name.partition(".")[0] for name in READERS}
    others = {f"{s.name}.sql": stage("SELECT 7 AS n") for s in load_graph() if s.name not in taken}
    return write(tmp_path_factory.mktemp("stages"), READERS | others)


@pytest.fixture(scope="module")
def out(made, folder, tmp_path_factory):
    return ascendql.analyze(made("train"), tmp_path_factory.mktemp("result") / "out", stages=folder).out


def test_the_users_stages_and_the_result_mean_the_users_table(out):
    [(kernels,)] = rows(out, "SELECT count(*) FROM kernels")
    expected = {"ledger": kernels, "gaps": kernels + 1, "layers": kernels + 2, "savings": kernels, "faults": kernels}
    manifest = json.loads((out / "manifest.json").read_text())
    for table, count in (expected | {"critical_path": 7}).items():
        assert rows(out, f"SELECT n FROM {table}") == [(count,)]
        assert rows(out, f"SELECT n FROM '{out}/parquet/{table}/*.parquet'") == [(count,)]
        assert "n" in manifest["tables"][table]["columns"]
    assert rows(out, "SELECT cost_ns FROM findings WHERE check_id = 'mine'") == [(kernels + 1,)]
    assert manifest["captures"][0]["row_counts"]["ledger"] == 1
    assert 'VIEW "ledger" AS SELECT * FROM read_parquet(\'parquet/ledger/' in (out / "catalog.sql").read_text()


def test_our_tables_are_what_they_are_without_the_users(out, made, analysed):
    plain = analysed(made("train"))
    for ours, table in {"ascendql_ledger": "ledger", "ascendql_layers": "layers", "blocks": "blocks"}.items():
        assert rows(out, f"FROM {ours} ORDER BY ALL") == rows(plain, f"FROM {table} ORDER BY ALL")
    found = "SELECT check_id, cost_ns, saving_ns FROM findings WHERE check_id != 'mine' ORDER BY ALL"
    assert rows(out, found) == rows(plain, found)


@pytest.mark.parametrize("command", ["summary", "model", "path", "top", "steps"])
def test_commands_read_our_tables(cli, out, made, analysed, command):
    plain = analysed(made("train"))
    done, expected = (cli(command, result, "--format", "json") for result in (out, plain))
    assert (done.returncode, done.stdout) == (0, expected.stdout), done.stderr


def test_findings_and_lineage_are_shown(cli, out, folder):
    assert "Mine." in cli("findings", out, "--all", "--lang", "zh").stdout
    assert cli("lineage", "gaps.n", "--stages", folder).stdout.split() == ["gaps.n", "ledger.n"]


def test_a_stage_that_reads_its_own_name_reads_ours(tmp_path):
    graph = load_graph(write(tmp_path, {"ledger.sql": stage("SELECT kind FROM ledger")}))
    assert graph[graph.stage_called("ledger")].reads == (graph.stage_called("ascendql_ledger"),) == ("ledger",)


@pytest.mark.parametrize(("name", "message"), [("kernels", "already made by"), ("ascendql_ledger", "is kept for")])
def test_a_name_that_no_older_stage_can_have_is_refused(tmp_path, name, message):
    with pytest.raises(StageError, match=message):
        load_graph(write(tmp_path, {f"{name}.sql": stage("SELECT 1 AS n")}))


def test_a_users_table_in_a_result_of_the_first_release_is_not_taken_for_ours(cli, tmp_path):
    shutil.unpack_archive(ROOT / "tests" / "released" / "result-format-1.tar.xz", tmp_path, filter="data")
    out = tmp_path / "out"
    assert set(read_manifest(out).tables) == FIRST_TABLES
    content = json.loads((out / "manifest.json").read_text())
    for name in ("ledger", "critical_path", "savings", "layers"):
        shutil.copytree(out / "parquet" / "devices", out / "parquet" / name)
        content["tables"][name] = content["tables"]["devices"]
    (out / "manifest.json").write_text(json.dumps(content))
    assert rows(out, "FROM ledger ORDER BY ALL") == rows(out, "FROM devices ORDER BY ALL")
    for command, *arguments in (["findings"], ["path"], ["compare", out]):
        done = cli(command, out, *arguments)
        assert done.returncode == 0, done.stderr
