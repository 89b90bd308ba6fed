"""A prediction from one run, against a second run in which the change was really made; and the real captures.

ASCENDQL_REPLAY_SEED=10 simulates other jobs.
"""

import json
import os

import pytest

import ascendql
from ascendql.demo import generate_job
from support.results import rows

MS = 1e6
SEED = int(os.environ.get("ASCENDQL_REPLAY_SEED", 0))
ALL_KERNELS = {"kernels": "NOT is_communication"}
VOCABULARY = "rank = 2 AND input_shapes LIKE '%151936%' AND op_type NOT ILIKE '%matmul%'"


@pytest.fixture(scope="session")
def simulated(once):
    def make(ranks, scenario="bench", **knobs):
        options = {"ranks": ranks, "seed": ranks + SEED, "tasks": 700, "true_meetings": True} | knobs
        return once(("replay", scenario, str(options)), lambda at: generate_job(at, scenario, **options)[0].parents[1])

    return make


def step_ns(job):
    devices = (json.loads(file.read_text())["devices"][0] for file in job.glob("*/truth.json"))
    return max(sum(step["end_ns"] - step["start_ns"] for step in device["steps"]) for device in devices)


@pytest.mark.parametrize("ranks", [2, 4, 8])
@pytest.mark.parametrize(
    ("knobs", "change", "scale", "tolerance"),
    [
        ({"op_scale": {"MatMulV3": 0.5}}, {"kernels": "op_type = 'MatMulV3'"}, 0.5, 0.02),
        ({"slow_rank": 1}, {"kernels": "rank = 1"}, 1.35, 0.02),
        ({"host_scale": 0.5}, {"host": True}, 0.5, 0.05),
        ({"message_scale": 0.5}, {"comm": "TRUE", "resize": True}, 0.5, 0.15),
    ],
    ids=["kernel type", "slow rank", "host", "message size"],
)
def test_each_of_two_runs_predicts_the_other(simulated, analysed, ranks, knobs, change, scale, tolerance):
    usual, changed = simulated(ranks), simulated(ranks, **knobs)
    for one, other, factor in ((usual, changed, scale), (changed, usual, 1 / scale)):
        (job,) = ascendql.whatif(analysed(one, emit="parquet"), scale=factor, **change)
        assert job.gain_ns == pytest.approx(step_ns(one) - step_ns(other), rel=tolerance)


@pytest.mark.parametrize(
    ("ranks", "knobs", "change", "scale", "tolerance"),
    [
        (4, {"kernel_scale": 3}, ALL_KERNELS, 3, 0.02),
        (8, {"kernel_scale": 0.25}, ALL_KERNELS, 0.25, 0.02),
        (2, {"host_scale": 10}, {"host": True}, 10, 0.05),
        (4, {"message_scale": 0.5}, {"comm": "TRUE"}, 0.5, 0.15),
        (2, {"message_scale": 2}, {"comm": "TRUE"}, 2, 0.15),
        (8, {"message_scale": 0.5}, {"comm": "TRUE", "resize": True}, 0.5, 0.05),
    ],
)
def test_a_second_run_confirms_the_prediction(simulated, analysed, ranks, knobs, change, scale, tolerance):
    usual = simulated(ranks)
    (job,) = ascendql.whatif(analysed(usual, emit="parquet"), scale=scale, **change)
    assert job.gain_ns == pytest.approx(step_ns(usual) - step_ns(simulated(ranks, **knobs)), rel=tolerance)
    assert (job.recorded_ns, job.gain_low_ns, job.gain_high_ns) == (step_ns(usual), job.gain_ns, job.gain_ns)
    assert job.assumptions == []


def test_a_slow_rank_gains_until_another_is_the_limit_and_one_that_waits_gains_nothing(simulated, analysed):
    ranks = 4
    slow = simulated(ranks, slow_rank=1)
    out = analysed(slow, emit="parquet")
    for scale in (1 / 1.35, 0.4):
        (job,) = ascendql.whatif(out, kernels="rank = 1", scale=scale)
        truth = step_ns(slow) - step_ns(simulated(ranks, slow_rank=1, rank_scale={1: scale}))
        assert job.gain_ns == pytest.approx(truth, rel=0.02)
    (job,) = ascendql.whatif(out, kernels="rank = 0", scale=0.5)
    assert job.gain_ns == 0 == step_ns(slow) - step_ns(simulated(ranks, slow_rank=1, rank_scale={0: 0.5}))
    assert rows(out, "SELECT DISTINCT rank FROM critical_path WHERE kind = 'computing'") == [(1,)]


def test_changes_combine(simulated, analysed):
    (job,) = ascendql.whatif(analysed(simulated(2), emit="parquet"), **ALL_KERNELS, comm="TRUE", host=True, scale=0.5)
    faster = simulated(2, kernel_scale=0.5, message_scale=0.5, host_scale=0.5)
    assert job.gain_ns == pytest.approx(step_ns(simulated(2)) - step_ns(faster), rel=0.02)


def test_replayed_graphs_are_predicted(simulated, analysed):
    (job,) = ascendql.whatif(analysed(simulated(2, "graph"), emit="parquet"), **ALL_KERNELS, scale=0.5)
    truth = step_ns(simulated(2, "graph")) - step_ns(simulated(2, "graph", kernel_scale=0.5))
    assert job.gain_ns == pytest.approx(truth, rel=0.02)


def test_a_faster_host_is_predicted_through_the_task_queue(simulated, analysed):
    usual, slow = (analysed(simulated(2, form="unified", host_scale=scale), emit="parquet") for scale in (1, 4))
    (back,), (forth,) = ascendql.whatif(slow, host=True, scale=0.25), ascendql.whatif(usual, host=True, scale=4)
    truth = back.recorded_ns - forth.recorded_ns
    assert (back.gain_ns, -forth.gain_ns) == pytest.approx((truth, truth), rel=0.05)


def test_a_host_bound_run_gains_from_the_host_alone(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-text-cann9")
    assert ascendql.whatif(out, **ALL_KERNELS, scale=0.5)[0].gain_ns == 0
    assert ascendql.whatif(out, host=True, scale=0.5)[0].gain_ns == pytest.approx(5.37 * MS, rel=0.01)
    assert rows(out, "SELECT DISTINCT kind FROM critical_path") == [("host_wait",)]


def test_at_level_0_the_path_leads_through_a_blocked_item_call_to_the_device(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-text-level0")
    path = dict(rows(out, "SELECT kind, sum(duration_ns) FROM critical_path GROUP BY kind"))
    totals = rows(out, "SELECT sum(duration_ns) FROM ledger WHERE kind = 'communication' GROUP BY rank")
    (uncovered,) = max(totals)
    assert path["communication"] == pytest.approx(uncovered, rel=0.02)


def test_the_path_calls_outside_what_the_ledger_does(shared, analysed):
    out = analysed(shared / "captures/real/910b-eye")
    outside = "SELECT sum(duration_ns) FROM {} WHERE kind = 'outside'"
    assert rows(out, outside.format("critical_path")) == rows(out, outside.format("ledger")) != [(None,)]


def test_absent_ranks_give_a_range(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2")
    assert ascendql.whatif(out, **ALL_KERNELS, scale=0.5)[0].gain_ns == pytest.approx(1.14 * MS, rel=0.01)
    (job,) = ascendql.whatif(out, host=True, scale=0.5)
    assert job.gain_low_ns == job.gain_ns < 2 * MS < 20 * MS < job.gain_high_ns
    assert "not loaded" in job.assumptions[0]
    path = dict(rows(out, "SELECT kind, round(sum(duration_ns) / 1e6, 1) FROM critical_path GROUP BY kind"))
    assert (path["peer_wait"], path["transfer"], path["computing"]) == (89.7, 4.4, 2.3)


@pytest.mark.parametrize(
    ("change", "gain_ms"),
    [
        ({"kernels": VOCABULARY, "scale": 0}, 113.6),
        ({"kernels": VOCABULARY, "scale": 0, "twins": False}, 9.4),
        ({"kernels": "TRUE", "scale": 0.5}, 251.7),
        ({"comm": "TRUE", "scale": 0.5}, 50.9),
    ],
)
def test_ranks_without_kernels_follow_their_twins_in_a_real_pipeline(shared, analysed, change, gain_ms):
    (job,) = ascendql.whatif(analysed(shared / "captures/real/pytorch-4ranks-partial"), **change)
    assert job.gain_ns == pytest.approx(gain_ms * MS, abs=0.1 * MS)
