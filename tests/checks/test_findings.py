"""Findings of whole runs: on real and generated captures, in the terminal, and with a check of the user's."""

import json
import re
import subprocess

import pytest

import ascendql
from ascendql.library import load_graph
from support.needs import ROOT, SHARED
from support.results import rows

DOCS = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
FOLDERS = sorted(
    f"{folder.parent.name}/{folder.name}"
    for folder in SHARED.glob("captures/*/*")
    if folder.is_dir() and folder.name != "310b-unparsed"
)
# Our name for each finding of the advisor, or None for one that docs/checks.md leaves out.
ADVISOR = {
    "overall": None,
    "alignment": None,
    "dynamic_shape": None,
    "environment": None,
    "no_bound": "no_busy_pipe",
    "affinity_api": "fused_api",
    "fusible": "fusible_kernels",
}


def fired(out, where="TRUE"):
    return [check for (check,) in rows(out, f"SELECT check_id FROM findings WHERE {where} ORDER BY cost_ns DESC")]


def assert_sound(out):
    with ascendql.connect(out) as connection:
        devices = connection.execute("""
            SELECT
                e2e_ns, uncovered_ns, coalesce(sum(cost_ns), 0), max(cost_ns), arg_max(check_id, cost_ns)
            FROM overall LEFT JOIN findings USING (capture_id, device_id)
            WHERE e2e_ns IS NOT NULL GROUP BY capture_id, device_id, e2e_ns, uncovered_ns
        """).fetchall()
        for e2e_ns, uncovered_ns, total_ns, first_ns, first in devices:
            assert total_ns <= e2e_ns
            if 2 * (uncovered_ns or 0) > e2e_ns:
                assert 2 * first_ns >= uncovered_ns
                assert first in ("peer_wait", "data_transfer", "uncovered_communication")
        for check, message, remedy, evidence in connection.execute(
            "SELECT check_id, message, remedy, evidence_sql FROM findings"
        ).fetchall():
            assert message != check and remedy
            assert connection.execute(evidence).fetchone(), evidence
        assert connection.execute("SELECT count(DISTINCT capture_id) FROM check_status").fetchall() == (
            connection.execute("SELECT count(*) FROM captures").fetchall()
        )


@pytest.mark.parametrize("folder", FOLDERS)
def test_costs_fit_the_main_loss_leads_and_evidence_has_rows(shared, analysed, folder):
    assert_sound(analysed(shared / "captures" / folder))


@pytest.mark.parametrize("name", ["pytorch-db-level2", "pytorch-text-level2", "pytorch-text-cann9"])
def test_each_finding_of_the_advisor_is_ours_or_left_out(shared, analysed, name):
    theirs = json.loads((shared / "expected/real" / name / "rank0/advisor.json").read_text())["fired"]
    ours = set(fired(analysed(shared / "captures/real" / name), "rank IS DISTINCT FROM 1"))
    assert ("limiting_pipe" in ours) == bool(theirs.pop("core_perf")["vector"]["bound"])
    assert {ADVISOR[check] for check in theirs} - {None} <= ours
    assert ours.isdisjoint({"byte_alignment", "varying_shapes", "environment"})


def test_a_late_peer_on_one_plane_is_waiting_in_database_and_text(shared, analysed):
    database, text = (analysed(shared / f"captures/real/pytorch-{form}-level2") for form in ("db", "text"))
    # Only the database's span has the 5 ms before the first kernel, which begin during a blocking call.
    assert set(fired(database, "rank = 0")) == {*fired(text, "rank = 0"), "synchronization"}
    cost_ms = dict(rows(database, "SELECT check_id, cost_ns / 1e6 FROM findings WHERE rank = 0"))
    assert cost_ms["peer_wait"] + cost_ms["data_transfer"] == pytest.approx(90.080699)
    assert 3.9 < cost_ms["data_transfer"] < 4.5


def test_database_and_text_of_one_run_give_the_same_findings(made, analysed):
    query = "SELECT check_id, severity, cost_ns, place, message, remedy FROM findings ORDER BY check_id"
    database, text = (rows(analysed(made(form=form)), query) for form in ("unified", "text"))
    assert len(database) >= 5
    assert [row[:2] + row[3:] for row in database] == [row[:2] + row[3:] for row in text]
    # The text has fewer digits of each ratio.
    assert [row[2] or 0 for row in database] == pytest.approx([row[2] or 0 for row in text], rel=0.01)


def test_a_planted_collection_is_found_with_its_cost(made, analysed):
    out = analysed(made(form="unified", stall=(0, 2)), emit="parquet")
    assert_sound(out)
    assert fired(out)[0] == "gc"
    assert rows(out, "SELECT cost_ns / 1e6 FROM findings WHERE check_id = 'gc'") == [(pytest.approx(200, rel=0.05),)]


@pytest.mark.parametrize("name", ["310b-host-only", "310b-no-operator-info"])
def test_a_capture_without_kernels_gets_no_healthy_verdict(shared, analysed, cli, name):
    out = analysed(shared / "captures/real" / name)
    assert rows(out, "SELECT DISTINCT status FROM check_status") == [("skipped",)]
    assert cli("findings", out).stdout.startswith("No verdict")


def test_the_command_lists_findings_then_clean_then_skipped(made, analysed, cli):
    out = analysed(made("level0"))
    printed = cli("findings", out).stdout
    assert re.match(r"high +7\.3 ms \(17\.5% of E2E\) +Uncovered communication", printed)
    assert re.search(r"^clean .*compile", printed, re.MULTILINE)
    assert re.search(r"^skip .*aicpu.*: needs .*Level1", printed, re.MULTILINE)
    listed = json.loads(cli("findings", out, "--format", "json").stdout)
    assert [row["check_id"] for row in listed if row["status"] == "fired"] == fired(out)
    assert {row["status"] for row in listed} == {"fired", "clean", "skipped"}


def test_the_costliest_device_stands_for_the_others_unless_all_are_asked_for(made, analysed, cli):
    out = analysed(made("two-devices"))
    short, whole = (cli("findings", out, *flags).stdout for flags in ((), ("--all",)))
    assert (short.count("AI CPU for"), whole.count("AI CPU for")) == (1, 2)
    assert "and 1 more]" in short and "and 1 more]" not in whole


def test_a_users_checks_appear_like_ours(made, cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/casts.sql").write_text(re.search(r"```sql\n(.*?)```", DOCS, re.DOTALL)[1])
    (tmp_path / "mine/greedy.sql").write_text(
        "-- The least that a check can say.\n-- version: 1\n-- grain: none\n-- into: checks\n"
        """SELECT capture_id, 'greedy' AS check_id, 'high' AS severity, 1e15 AS cost_ns, 'Too slow.' AS message,
        'Hurry.' AS remedy, 'SELECT ''$HOME "!'' AS word' AS evidence_sql FROM captures"""
    )
    out = tmp_path / "my out"
    done = cli("analyze", made(), "-o", out, "--emit", "parquet", "--stages", tmp_path / "mine", "--lang", "zh")
    assert_sound(out)
    assert {"casts", "greedy"} <= set(fired(out, "device_id = 0 AND rank = 0 AND severity IS NOT NULL"))
    assert rows(out, "SELECT sum(cost_ns) FROM findings") == rows(out, "SELECT e2e_ns FROM overall")
    assert "Too slow." in done.stdout and "未被掩盖的通信" in done.stdout
    # What is printed can be pasted into a shell.
    commands = re.findall(r"^ +ascendql (query .*(?:HOME|comm_ops).*)", done.stdout, re.MULTILINE)
    evidence = {sql for (sql,) in rows(out, "SELECT evidence_sql FROM findings")}
    assert len(commands) >= 2
    for command in commands:
        script = r"printf '%s\n' " + command
        words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.splitlines()
        assert words[1] == str(out) and words[2] in evidence


def test_the_docs_name_every_check_with_its_thresholds():
    graph = load_graph()
    for stage in graph["checks"].parts:
        [row] = re.findall(rf"^\| `{stage.removeprefix('check_')}` \|.*", DOCS, re.MULTILINE)
        thresholds = re.search(r"WITH thresholds AS \((.*?)\n\)", graph[stage].sql, re.DOTALL)[1]
        for name in re.findall(r" AS (\w+)", thresholds):
            assert f"`{name}`" in row, f"{stage}: {name}"
