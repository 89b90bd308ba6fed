"""What holds for all checks: one cause is one finding, severity, and advice that fits."""

import re

import pytest

from ascendql.answers.diagnosis import Finding
from ascendql.library import load_graph
from support.checks import MS, US, calls, diagnose, groups, idle, pipe
from support.needs import ROOT

UNALIGNED = {
    "operator": "MatMulV3",
    "core_type": "MIX_AIC",
    "input_shapes": "4096,151936;151936,1024",
    "input_formats": "ND;ND",
}
STARVED = idle("host_wait", 5 * MS, "operator")
SKEWED = [{"kind": "peer_wait", "cause": "late_start", "duration_ns": 17_000 * MS}, *STARVED["ledger"]]


def saving(check, ns, high_ns=None):
    replayed = {"saving_ns": ns, "saving_low_ns": ns, "saving_high_ns": high_ns or ns}
    return replayed | {"check_id": check, "recorded_ns": 100 * MS, "steps": 4}


CAPTURES = {
    "unaligned and idle": groups(UNALIGNED | pipe("mte2", 0.44, 0.3), pipe("vec", 0.4)),
    "idle and throttled": groups(pipe("vec", 0.4) | {"throttled_ns": 100 * US}),
    "two limits": groups(
        {"operator": "FlashAttentionScore"} | pipe("scalar", 0.9, 0.4),
        {"operator": "Exp", "input_data_types": "FLOAT", "total_ns": 3 * MS} | pipe("mte2", 1, 0.1),
        {"operator": "Exp", "input_data_types": "DT_BF16"} | pipe("mte2", 1, 0.1),
    ),
    "a retry and a plain call": calls({"retry": 1}, {"duration_ns": 7 * MS}),
    "wait and transfer": calls({"ledger": {"peer_wait": 30 * MS, "transfer": 22 * MS}}),
    "peers absent": calls({"ledger": {"peer_wait": 9 * MS}}),
    "peers loaded": calls({"ledger": {"peer_wait": 9 * MS}, "matched": {"last_rank": 3, "is_complete": True}}),
    "eager": STARVED,
    "savings": groups(pipe("vec", 0.4) | {"total_ns": 30 * MS}, pipe("mte2", 0.9, 0.2))
    | {
        "ledger": [*STARVED["ledger"], {"kind": "copy", "duration_ns": 6 * MS}],
        "savings": [saving("no_busy_pipe", -US), saving("host_bound", 10 * MS), saving("limiting_pipe", MS, 3 * MS)],
    },
    "absent ranks wait": STARVED | {"savings": [saving("host_bound", 0, 10 * MS)], "overall": {"wait_ns": 9 * MS}},
    "absent ranks are late": STARVED | {"savings": [saving("host_bound", 0, 10 * MS)], "overall": {"wait_ns": 10 * MS}},
    "graphs": STARVED | {"call_totals": [{"level": "acl", "name": "aclmdlRIExecuteAsync"}]},
    "lead-in": idle("host_wait", 100 * MS, "dataloader", overall={"lead_in_ns": 100 * MS}),
    "late start": {"ledger": SKEWED, "overall": {"e2e_ns": 17_100 * MS}},
    "one kernel": STARVED | {"check_inputs": {"needs_launches": "run"}},
    "a user's": {
        "user_checks": [{"check_id": "a", "cost_ns": -5}, {"check_id": "b", "cost_ns": 10**15, "severity": "low"}]
    },
} | {ns: {"user_checks": [{"check_id": "a", "cost_ns": ns}]} for ns in (10 * MS, 10 * MS - 1, 2 * MS, 2 * MS - 1)}


@pytest.fixture(scope="module")
def found():
    return diagnose(CAPTURES)


def costs(findings):
    return {check: finding["cost_ns"] for check, finding in findings.items()}


def test_kernels_go_to_the_check_that_names_their_cause(found):
    assert costs(found["unaligned and idle"]) == {"unaligned_shapes": MS, "no_busy_pipe": MS}
    assert "MatMulV3 (151936)" in found["unaligned and idle"]["unaligned_shapes"]["remedy"]


def test_a_low_clock_hides_no_other_fault(found):
    assert costs(found["idle and throttled"]) == {"no_busy_pipe": MS, "throttling": 100 * US}


def test_a_call_with_a_cause_of_its_own_is_no_plain_transfer(found):
    findings = found["a retry and a plain call"]
    assert costs(findings) == {"retransmission": 10 * MS, "data_transfer": 7 * MS}
    assert [row["cost_ns"] for row in findings["data_transfer"]["evidence"]] == [7 * MS]
    assert "Another 10.0 ms" in findings["data_transfer"]["message"]


def test_costs_are_as_measured_whatever_their_rank(found):
    assert costs(found["wait and transfer"]) == {"peer_wait": 30 * MS, "data_transfer": 22 * MS}


def test_each_operator_gets_the_remedy_of_its_own_limit(found):
    remedy = found["two limits"]["limiting_pipe"]["remedy"]
    assert remedy.count("Memory traffic limits Exp:") == 1 and "Scalar code limits FlashAttentionScore," in remedy


def test_other_ranks_are_asked_for_only_if_they_are_missing(found):
    assert "all ranks together" in found["peers absent"]["peer_wait"]["remedy"]
    assert "all ranks" not in found["peers loaded"]["peer_wait"]["remedy"]
    assert "rank 3 comes last" in found["peers loaded"]["peer_wait"]["message"]


def test_graphs_are_advised_only_without_graphs_and_never_with_the_second_task_queue(found):
    eager, graphs = (found[name]["host_bound"]["remedy"] for name in ("eager", "graphs"))
    assert "NPUGraph" in eager and "NPUGraph" not in graphs
    assert "TASK_QUEUE_ENABLE" not in eager + graphs


def test_the_run_includes_the_lead_in_and_not_a_late_start(found):
    assert found["lead-in"]["dataloader"]["share"] == 0.5
    assert {check: finding["share"] for check, finding in found["late start"].items()} == {"host_bound": 0.05}


def test_a_check_that_lacks_its_data_finds_nothing(found):
    assert found["one kernel"] == {}


@pytest.mark.parametrize(
    ("threshold", "ns", "at", "below"),
    [("high_severity_share", 10 * MS, "high", "medium"), ("medium_severity_share", 2 * MS, "medium", "low")],
)
def test_severity_follows_the_share(found, threshold, ns, at, below):
    assert (found[ns]["a"]["severity"], found[ns - 1]["a"]["severity"]) == (at, below)


def test_findings_are_ranked_and_graded_by_saving_and_else_by_cost(found):
    assert [(check, row["saving_ns"], row["severity"]) for check, row in found["savings"].items()] == [
        ("host_bound", 10 * MS, "high"),
        ("copies", None, "medium"),
        ("limiting_pipe", MS, "low"),
        ("no_busy_pipe", 0, "low"),
    ]


def test_a_saving_comes_with_its_assumption_its_range_or_why_it_is_nothing(found):
    remedies = {check: row["remedy"] for check, row in found["savings"].items()}
    assert remedies["host_bound"].endswith("The saving assumes a host that is twice as fast.")
    assert remedies["limiting_pipe"].endswith("the saving may be 250.0 µs to 750.0 µs a step.")
    assert remedies["no_busy_pipe"].endswith("the steps would be no shorter.")
    assert "saving" not in found["eager"]["host_bound"]["remedy"]


def test_the_saving_is_unknown_if_the_absent_ranks_were_waiting_for_the_fault(found):
    waiting, late = (found[f"absent ranks {name}"]["host_bound"] for name in ("wait", "are late"))
    assert [(row["saving_ns"], row["severity"]) for row in (waiting, late)] == [(None, "medium"), (0, "low")]
    assert "to 2.5 ms a step" in waiting["remedy"]


def test_a_users_cost_lies_within_the_run_and_the_severity_is_kept(found):
    assert costs(found["a user's"]) == {"a": None, "b": 100 * MS}
    assert found["a user's"]["b"]["severity"] == "low"


def test_a_threshold_can_be_set():
    assert diagnose({"eager": STARVED}, overrides={"device_wait_share": 0.06}) == {"eager": {}}


def test_every_threshold_of_checks_and_verdict_is_tested_and_documented():
    ours = [s for s in load_graph() if not s.is_source and {"checks", "verdict"} & set(s.path.parts[-3:])]
    names = {name for stage in ours for name in re.findall(r"threshold\('(\w+)'\)", stage.sql)}
    tests, docs = (
        "".join(p.read_text(encoding="utf-8") for p in ROOT.glob(files)) for files in ("tests/**/*.py", "docs/*.md")
    )
    assert len(names) > 40
    assert {name for name in names if not re.search(rf'"{name}[":]', tests)} == set()
    assert {name for name in names if f"`{name}`" not in docs} == set()


def test_the_heading_gives_the_saving_per_step_or_its_range_or_else_the_cost(found):
    fields = [{name: row.get(name) for name in Finding._fields} for row in found["savings"].values()]
    assert [Finding(**row).figure("en") for row in fields] == [
        ("saves 2.5 ms a step", "10.0%"),
        ("costs 6.0 ms", "6.0% of the run"),
        ("saves 250.0 µs to 750.0 µs a step", ""),
        ("saves nothing", ""),
    ]
