"""Each rule of the graph, on a few rows whose answer can be worked out by hand. Times are in microseconds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascendql.replay.order import sort_edges
from support.replays import AUTOGRAD, QUEUE, US, Job


@pytest.fixture
def gain(run_stage):
    def replay(job, columns="saving_ns", **options):
        (row,) = run_stage("savings", columns, **options, **job.tables)
        return row[0] / US if len(row) == 1 else tuple(ns / US for ns in row)

    return replay


RANGE = "saving_low_ns, saving_ns, saving_high_ns"


def test_a_kernel_follows_the_one_before_it_until_its_own_launch_is_the_limit(gain):
    job = Job().step(0, 1100)
    first = job.kernel(0, 1000, launch=0)
    job.kernel(1000, 1100, launch=700)
    assert gain(job.change("kernel", 0.5, first)) == 300


def test_a_launch_keeps_the_latency_that_it_has_on_an_idle_stream(gain):
    job = Job().step(10, 1110)
    first = job.kernel(10, 1010, launch=0)
    job.kernel(1010, 1110, launch=700)
    assert gain(job.change("kernel", 0.5, first)) == 300


def test_the_main_and_the_autograd_thread_take_turns(gain):
    job = Job().step(0, 1000, on_host=True)
    job.kernel(400, 410, launch=400)
    job.kernel(800, 810, launch=800, thread=AUTOGRAD)
    assert gain(job.change("host", 0.5)) == 500


def test_a_blocking_call_ends_after_the_last_task_launched_before_it(gain):
    job = Job().step(0, 1500, on_host=True)
    job.kernel(0, 1000, launch=0)
    job.host("aclrtSynchronizeStream", 200, 1000)
    assert gain(job.change("kernel", 0.5)) == 500
    assert gain(job.change("kernel", 0.1)) == 800


def test_a_blocking_call_that_is_taken_out_lets_the_host_run_ahead(gain):
    job = Job().step(0, 1400, on_host=True)
    job.kernel(0, 1000, launch=0)
    job.host("aclrtSynchronizeStream", 200, 1000)
    job.kernel(1300, 1400, launch=1300)
    assert gain(job.change("host", 0, cause="synchronize")) == 300


def test_a_wait_for_an_event_on_the_host_ends_after_a_record(gain):
    job = Job().step(0, 3000, on_host=True)
    first = job.kernel(0, 1000, launch=0)
    job.task("EVENT_RECORD", 1000, 1000, launch=0)
    job.kernel(1000, 1200, launch=1)
    job.host("aclrtSynchronizeEvent", 2, 1000)
    assert gain(job.change("kernel", 0.5, first)) == 500


def test_a_step_whose_host_runs_ahead_lasts_until_its_work_is_done(gain):
    job = Job().step(0, 100, on_host=True)
    job.kernel(0, 1000, launch=0)
    job.step(100, 200, 2, on_host=True).kernel(1000, 2000, launch=150)
    assert gain(job.change("kernel", 0.5), "saving_ns, recorded_ns") == (1000, 2000)


def queued(compile_us=0):
    """Two operators go through the task queue, and then the main thread blocks."""
    job = Job().step(0, 2000, on_host=True)
    for enqueued, begin, end in ((400, 400, 500), (800, 800, 900 + compile_us)):
        job.host("Enqueue", enqueued, enqueued, "queue")
        job.host("Dequeue@op", begin, end, "queue", QUEUE)
        last = job.kernel(end, end + 10, launch=end, thread=QUEUE)
    job.host("aclrtSynchronizeStream", end, end + 10)
    return job, last


def test_a_dequeue_follows_its_enqueue(gain):
    job, _ = queued()
    job.host("enumerate(DataLoader)", 0, 300, "op")
    assert gain(job.change("host", 0, cause="dataloader")) == 300


def test_a_dequeue_follows_the_one_before_it(gain):
    job, _ = queued()
    job.host("aclopCompile", 400, 500, thread=QUEUE)
    assert gain(job.change("host", 11, cause="compile")) == -700


def test_the_framework_drains_its_queue_before_it_blocks(gain):
    job, _ = queued(compile_us=600)
    job.host("aclopCompileAndExecute", 850, 1450, thread=QUEUE)
    assert gain(job.change("host", 0, cause="compile")) == 600


def test_a_fused_kernel_spares_its_launch_on_both_threads(gain):
    job, last = queued()
    # It moves from 900 to the end of the first kernel.
    assert gain(job.change("launch", 0, last)) == 900 - 510


def two_streams(wait_start):
    """Stream 2 waits for the first of two kernels on stream 1."""
    job = Job().step(0, 3000)
    first = job.kernel(0, 1000, launch=0)
    job.task("EVENT_RECORD", 1000, 1000, launch=1)
    before = job.kernel(0, wait_start, stream=2, launch=0)
    job.task("EVENT_WAIT", wait_start, max(1000, wait_start), stream=2, launch=2)
    job.kernel(max(1000, wait_start), 3000, stream=2, launch=3)
    second = job.kernel(1000, 1100, launch=4)
    job.task("EVENT_RECORD", 1100, 1100, launch=5)
    return job, first, second, before


def test_a_long_wait_ends_after_its_record_but_not_before_it_begins(gain):
    job, first, _, _ = two_streams(wait_start=600)
    assert gain(job.change("kernel", 0.25, first)) == 400


def test_a_short_wait_follows_no_record_that_was_launched_after_it(gain):
    job, _, _, before = two_streams(wait_start=1500)
    assert gain(job.change("kernel", 0.1, before)) == 500


def test_a_kernel_beneath_another_stream_gains_nothing_without_host_calls(gain):
    job = Job().step(0, 2000)
    job.kernel(0, 1000)
    hidden = job.kernel(100, 900, stream=2)
    job.kernel(1000, 2000)
    assert gain(job.change("kernel", 0, hidden)) == 0


def test_without_host_calls_an_item_follows_all_that_had_ended(gain):
    job = Job().step(0, 2000)
    first = job.kernel(0, 1000)
    job.kernel(1000, 1100, stream=2)
    job.kernel(1005, 2000, stream=3)
    assert gain(job.change("kernel", 0.5, first)) == 500


def test_a_guess_at_the_host_gives_the_low_end(gain):
    job = Job().step(0, 1200)
    job.kernel(0, 1000)
    job.kernel(1100, 1200)
    assert gain(job.change("kernel", 0.5), RANGE) == (50, 550, 550)


@pytest.mark.parametrize("has_starter", [True, False])
def test_a_graph_runs_after_its_replay_call_and_the_stream_waits_for_it(gain, has_starter):
    job = Job().step(0, 3000, on_host=True)
    job.host("gc", 0, 400, "gc")
    job.kernel(0, 10, stream=7, launch=0)
    job.host("aclmdlRIExecuteAsync", 1000, 1010)
    if has_starter:
        job.task("MODEL_EXECUTE", 1000, 1000, launch=1000)
    job.task("NOTIFY_WAIT", 1020, 2000, launch=1020)
    in_graph = job.kernel(1000, 2000, stream=7, launch=-5000, model_id=1)
    job.kernel(2000, 3000, launch=1030)
    job.host("aclrtSynchronizeStream", 1040, 3000)
    assert gain(job.change("host", 0, cause="gc").change("kernel", 0.5, in_graph)) == 900


def pair(is_complete=True, absent=0):
    """Rank 1 computes for 1000 and rank 0 for 600. The transfer takes 100."""
    job = Job()
    for rank, busy in ((0, 600), (1, 1000)):
        job.on(rank).step(0, 1100 + absent).kernel(0, busy)
        call = job.call(busy, 1100 + absent, meeting=1, wait=1000 - busy + absent, is_complete=is_complete)
    return job, call


@pytest.mark.parametrize(("rank", "scale", "expected"), [(1, 0.8, 200), (1, 0.1, 400), (0, 0.1, 0), (0, 2, -200)])
def test_a_call_goes_on_when_its_last_rank_arrives(gain, rank, scale, expected):
    assert gain(pair()[0].on(rank).change("kernel", scale), RANGE) == (expected,) * 3


def test_a_transfer_changes_on_all_ranks_of_its_call(gain):
    job, call = pair()
    assert gain(job.change("transfer", 0.25, call)) == 75


def test_a_slow_rank_becomes_as_fast_as_its_peers(gain):
    assert gain(pair()[0].change("kernel", None)) == 400


def test_absent_ranks_arrive_as_recorded_or_gain_as_much(gain):
    assert gain(pair(False, absent=300)[0].change("kernel", 0.8), RANGE) == (0, 0, 200)
    assert gain(pair(False, absent=300)[0].change("absent", 0)) == 300


def test_a_rank_without_kernels_follows_its_twin(gain):
    job = Job()
    job.on(1).step(0, 1200).call(0, 100, meeting=1)
    job.call(1100, 1200, meeting=2)
    job.on(0).step(0, 1200).call(0, 100, meeting=1)
    job.kernel(100, 1100)
    job.call(1100, 1200, meeting=2)
    assert gain(job.change("kernel", 0.5), RANGE) == (0, 500, 500)
    job.tables["stragglers"][0]["stage"] = 1
    assert gain(job, RANGE) == (0, 0, 0)


def test_savings_do_not_add_up(run_stage):
    job, call = pair()
    for check_id, scale in (("a", 0.7), ("b", 0.5), ("d", 0.99)):
        job.change("kernel", scale, check_id=check_id)
    job.change("transfer", 0.5, call, check_id="c")
    assert run_stage(
        "savings", "check_id, saving_ns / 1000, is_in_first_three, first_three_ns / 1000", **job.tables
    ) == [
        ("a", 300, True, 450),
        ("b", 400, True, 450),
        ("c", 50, True, 450),
        ("d", 10, False, 450),
    ]


def test_the_path_crosses_to_the_rank_that_came_last(run_stage):
    found = run_stage("critical_path", "rank, kind, name, duration_ns / 1000", order="position", **pair()[0].tables)
    assert found == [(1, "computing", "MatMul", 1000), (0, "transfer", "allReduce", 100)]


def test_the_path_calls_idle_time_outside_where_the_ledger_does(run_stage):
    job = Job().step(0, 1000, on_host=True)
    job.kernel(100, 200, launch=95)
    for kind, start, end in (
        ("outside", 0, 40),
        ("host_wait", 40, 100),
        ("computing", 100, 200),
        ("outside", 200, 1000),
    ):
        job.tables["ledger"].append(
            job.place | {"kind": kind, "start_ns": start * 1000, "duration_ns": (end - start) * 1000}
        )
    found = run_stage("critical_path", "kind, start_ns / 1000, duration_ns / 1000", order="position", **job.tables)
    assert found == [("outside", 0, 40), ("host_wait", 40, 160), ("outside", 200, 800)]


def many_steps(lengths):
    job, now = Job(), 0
    for step_id, length in enumerate(lengths, 1):
        job.step(now, now + length, step_id).kernel(now, now + length)
        now += length
    return job


@pytest.mark.parametrize(
    ("last", "overrides", "expected"),
    [
        (110, {"replay_all_work": 9}, [(step, 1) for step in range(1, 10)]),
        (110, {"replay_all_work": 5}, [(2, 0), (3, 5), (6, 0), (7, 4)]),
        (110, {"replay_all_work": 8, "replay_typical_steps": 1}, [(4, 0), (5, 9)]),
        (110, {"replay_all_work": 1}, [(4, 0), (5, 9)]),
        (111, {"replay_all_work": 1}, [(3, 0), (4, 8), (8, 0), (9, 1)]),
        (111, {"replay_all_work": 1, "replay_long_step_share": 0.2, "replay_step_work": 1}, [(4, 0), (5, 9)]),
        (110, {"replay_step_work": 0.9}, []),
    ],
)
def test_typical_steps_stand_for_those_of_a_large_job(run_stage, last, overrides, expected):
    job = many_steps([100] * 8 + [last - 0.001])
    assert run_stage("replayed_steps", "step_id, weight", overrides=overrides, **job.tables) == expected


def test_a_saving_is_scaled_up_to_all_steps_and_a_stall_counts_once(gain):
    job = many_steps([100] * 8 + [1000]).change("kernel", 0.5)
    assert gain(job, "saving_ns, recorded_ns", overrides={"replay_all_work": 1}) == (900, 1800)


def test_a_typical_step_of_a_pipeline_gains_from_the_end_of_the_step_before(gain):
    """Rank 1 begins each step early, and waits while rank 0 finishes the last."""
    job = Job()
    for step_id, now in enumerate(range(0, 5000, 1000), 1):
        job.on(0).step(now, now + 1000, step_id).call(now, now + 100, meeting=step_id)
        job.kernel(now + 100, now + 1000)
        job.on(1).step(now - 800, now + 200, step_id).call(now - 800, now + 100, meeting=step_id, wait=800)
        job.kernel(now + 100, now + 200)
    assert gain(job.on(0).change("kernel", 0.5), overrides={"replay_all_work": 1}) == 5 * 450


def noted(run_stage, job):
    return run_stage("replay_quality", "code, count", quality=[], **job.tables)


def test_an_edge_that_points_backwards_is_dropped_and_counted(run_stage, gain):
    job = Job().step(0, 2000)
    job.kernel(0, 1001, launch=0)
    job.kernel(1000, 2000, launch=1500)
    assert noted(run_stage, job) == [("backward_edges", 1), ("overlapping_tasks", 1)]
    assert gain(job.change("kernel", 0.5)) == 1000


def test_ranks_that_would_wait_for_each_other_in_a_circle_are_cut_apart(run_stage, gain):
    job = Job()
    for rank, meetings in ((0, (1, 2)), (1, (2, 1))):
        job.on(rank).step(0, 300).call(0, 100, meetings[0])
        job.call(100, 200, meetings[1])
        job.kernel(200, 300)
        job.change("kernel", 0.5)
    assert noted(run_stage, job) == [("circular_edges", 1)]
    assert gain(job) == 50


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=30), st.booleans())
def test_any_graph_gets_an_order_and_only_one_with_circles_closes_circle(edges, is_acyclic):
    sources, targets = np.array([(min(e), max(e) + 1) if is_acyclic else e for e in edges]).T
    order, closes_circle = sort_edges(sources, targets)
    assert sorted(order) == list(range(len(edges)))
    assert not (is_acyclic and closes_circle.any())
    for place, edge in enumerate(order):
        assert closes_circle[edge] or sources[edge] not in targets[order[place:]]
