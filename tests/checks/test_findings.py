"""Findings of whole runs: on real and generated captures, and in the terminal."""

import json
import re

import pytest

import ascendql
from ascendql.engine.session import records
from ascendql.wording import phrase_source
from support.needs import ROOT, SHARED
from support.results import rows
from support.samples import SYNTHETIC

SAMPLES = [
    *(f"made/{name}" for name in SYNTHETIC),
    *sorted(f"real/{folder.name}" for folder in SHARED.glob("captures/real/*") if folder.is_dir()),
]
# Our name for each finding of the advisor, or None for one that docs/differences.md leaves out.
ADVISOR = {
    "overall": None,
    "alignment": None,
    "dynamic_shape": None,
    "environment": None,
    "no_bound": "no_busy_pipe",
    "affinity_api": "fused_api",
    "fusible": "fusible_kernels",
}


# The kinds of time in the ledger that each check on idle time or communication is a part of.
PARTS_OF = {
    "peer_wait": "peer_wait",
    "data_transfer": "transfer",
    "uncovered_communication": "communication",
    "queued_idle": "queued",
    "copies": "copy",
    "unexplained_idle": "unexplained",
} | dict.fromkeys(("host_bound", "gc", "dataloader", "compile", "allocator", "synchronization"), "host_wait")


def fired(out, where="TRUE"):
    order = (
        "coalesce(saving_ns, cost_ns) DESC, json_extract(facts, 'step_high_ns')::BIGINT DESC, cost_ns DESC, check_id"
    )
    return [check for (check,) in rows(out, f"SELECT check_id FROM findings WHERE {where} ORDER BY {order}")]


def assert_sound(out):
    """Every finding has its words, its evidence adds up to its cost, and no time of the ledger is counted twice."""
    with ascendql.connect(out) as connection:
        ledger = "SELECT (capture_id, device_id, kind), sum(duration_ns) FROM ledger GROUP BY 1"
        left = dict(connection.execute(ledger).fetchall())
        for finding in records(connection, "FROM findings"):
            check = finding["check_id"]
            assert check not in (finding["title"], finding["message"]) and finding["remedy"]
            evidence = records(connection, finding["evidence_sql"])
            assert evidence, finding
            if finding["cost_ns"] is not None:
                assert sum(row["cost_ns"] for row in evidence) == finding["cost_ns"], finding
            if check in PARTS_OF:
                left[finding["capture_id"], finding["device_id"], PARTS_OF[check]] -= finding["cost_ns"]
        assert min(left.values(), default=0) >= 0
        assert connection.execute("SELECT count(DISTINCT capture_id) FROM check_status").fetchall() == (
            connection.execute("SELECT count(*) FROM captures").fetchall()
        )


@pytest.mark.parametrize("name", SAMPLES)
def test_evidence_adds_up_and_no_time_is_counted_twice(samples, analysed, name):
    assert_sound(analysed(samples.capture(name)))


@pytest.mark.parametrize("name", ["pytorch-db-level2", "pytorch-text-level2", "pytorch-text-cann9"])
def test_each_finding_of_the_advisor_is_ours_or_left_out(shared, analysed, name):
    theirs = json.loads((shared / "expected/real" / name / "rank0/advisor.json").read_text())["fired"]
    ours = set(fired(analysed(shared / "captures/real" / name), "rank IS DISTINCT FROM 1"))
    assert ("limiting_pipe" in ours) == bool(theirs.pop("core_perf")["vector"]["bound"])
    assert {ADVISOR[check] for check in theirs} - {None} <= ours
    assert ours.isdisjoint({"byte_alignment", "varying_shapes", "environment"})


def test_the_verdict_names_the_absent_rank_and_takes_the_waits(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2")
    [(culprit, cost_ns)] = rows(out, "SELECT culprit_rank, cost_ns FROM jobs")
    assert (culprit, fired(out)[0]) == (4, "missing_rank")
    assert "peer_wait" not in fired(out)
    assert rows(out, "SELECT cost_ns FROM findings WHERE check_id = 'missing_rank'") == [(cost_ns,)]
    assert rows(out, "SELECT max(wait_ns) FROM overall") == [(cost_ns,)]
    assert rows(out, "SELECT cost_ns FROM findings WHERE check_id = 'data_transfer' ORDER BY rank") == (
        rows(out, "SELECT transmit_ns FROM overall ORDER BY rank")
    )


def test_the_unaligned_matmul_of_the_output_layer_is_found(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-4ranks-partial")
    parts = "finding_parts JOIN kernel_groups USING (capture_id, group_id) WHERE check_id = 'unaligned_shapes'"
    assert ("MIX_AIC", "4096,151936;151936,1024") in rows(out, f"SELECT core_type, input_shapes FROM {parts}")


def test_one_kernel_is_too_little_to_diagnose_a_run(shared, analysed, cli):
    out = analysed(shared / "captures/real/910b-eye")
    assert fired(out) == []
    assert cli("findings", out).stdout.startswith("One kernel is too little to diagnose a run")
    assert "One kernel is too little" in (out / "report.html").read_text(encoding="utf-8")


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


def test_a_capture_without_kernels_gets_no_healthy_verdict(shared, analysed, cli):
    out = analysed(shared / "captures/real/310b-host-only")
    assert rows(out, "SELECT DISTINCT status FROM check_status") == [("skipped",)]
    assert cli("findings", out).stdout.startswith("No verdict")


def test_the_command_lists_findings_then_clean_then_skipped(made, analysed, cli):
    out = analysed(made("level0"))
    printed = cli("findings", out).stdout
    assert re.search(
        r"^high +costs 7\.3 ms \(1\d\.\d% of the run\) +Communication runs.*\n +Uncovered", printed, re.MULTILINE
    )
    assert re.search(r"^clean .*compile", printed, re.MULTILINE)
    assert re.search(r"^skip .*aicpu.*: needs .*Level1", printed.replace("\n        ", " "), re.MULTILINE)
    listed = json.loads(cli("findings", out, "--format", "json").stdout)
    assert [row["check_id"] for row in listed if row["status"] == "fired"] == fired(out)
    assert {row["status"] for row in listed} == {"fired", "clean", "skipped"}


def test_the_costliest_device_stands_for_the_others_unless_all_are_asked_for(made, analysed, cli):
    out = analysed(made("two-devices"))
    short, whole = (cli("findings", out, *flags).stdout for flags in ((), ("--all",)))
    assert (short.count("AI CPU for"), whole.count("AI CPU for")) == (1, 2)
    assert "and 1 more]" in short and "and 1 more]" not in whole


def test_the_language_is_chosen_when_findings_are_shown(made, analysed, cli):
    english, chinese = analysed(made()), analysed(made(), lang="zh", emit="parquet")
    translated = cli("findings", ".", "--lang", "zh", cwd=english).stdout
    assert translated == cli("findings", ".", cwd=chinese).stdout
    assert "AI CPU 上执行" in translated


def test_the_docs_name_every_check():
    docs = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    checks = {row["topic"].removesuffix(".title") for row in phrase_source().default_rows if ".title" in row["topic"]}
    assert len(checks) > 30
    assert {check for check in checks if f"`{check}`" not in docs} == set()
