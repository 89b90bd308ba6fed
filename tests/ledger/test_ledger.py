"""The rules that give each nanosecond of a device its kind and cause."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.host import call, kernel, launch

US = 1000
STRETCH = "start_ns, end_ns, kind, cause"


def ledger(run_stage, kernels, columns=STRETCH, where="kind <> 'computing'", **tables):
    return run_stage("ledger", columns, "start_ns", where, rec_kernels=kernels, **{"rec_tasks": []} | tables)


def task(uid, start, end, host_type="MEMCPY_ASYNC", **more):
    return {"task_uid": uid, "start_ns": start, "duration": end - start, "host_type": host_type} | more


def collective(uid, start, end):
    return {"op_uid": uid, "name": "hcom_allReduce__1_0_1", "start_ns": start, "duration": end - start}


def reported(uid, wait, transit):
    return {"op_uid": uid, "wait_ns": wait, "transit_ns": transit}


def test_a_call_waits_first_and_only_what_no_kernel_covers_counts(run_stage):
    tables = {"rec_comm_ops": [collective(1, 10, 530)], "rec_comm_times": [reported(1, 300, 220)]}
    assert ledger(run_stage, [kernel(1, 0, 10), kernel(2, 100, 150)], "start_ns, end_ns, kind, op_uid", **tables) == [
        (10, 100, "peer_wait", 1),
        (150, 310, "peer_wait", 1),
        (310, 530, "transfer", 1),
    ]


def test_neither_waiting_nor_transfer_is_raised_to_the_whole(run_stage):
    tables = {"rec_comm_ops": [collective(1, 10, 530)], "rec_comm_times": [reported(1, 300, 220)]}
    found = run_stage("overall", "wait_ns, transmit_ns, unsplit_ns", rec_kernels=[kernel(1, 0, 10)], **tables)
    assert found == [(300, 220, 0)]


def test_a_call_that_nothing_describes_is_not_split(run_stage):
    tables = {"rec_kernels": [kernel(1, 0, 10)], "rec_comm_ops": [collective(1, 10, 50)]}
    assert run_stage("overall", "wait_ns, transmit_ns, unsplit_ns", **tables) == [(None, None, 40)]


def test_of_calls_side_by_side_the_device_waits_for_the_last_to_end_before_its_next_kernel(run_stage):
    calls = [collective(1, 10, 60), collective(2, 20, 100), collective(3, 5, 500)]
    kernels = [kernel(1, 0, 10), kernel(2, 100, 500)]
    found = ledger(run_stage, kernels, "start_ns, end_ns, op_uid", rec_comm_ops=calls)
    assert found == [(10, 20, 1), (20, 100, 2)]


def test_a_device_without_kernels_has_its_communication_and_no_gaps(run_stage):
    tables = {"rec_comm_ops": [collective(1, 10, 20), collective(2, 50, 60)]}
    assert ledger(run_stage, [], **tables) == [(10, 20, "communication", None), (50, 60, "communication", None)]
    assert run_stage("idle_gaps", **tables) == []


def test_a_copy_is_not_an_empty_queue(run_stage):
    calls = [call(1, "aclrtSynchronizeStream", 15, 90, "acl"), launch(2, 95, 96)]
    kernels = [kernel(1, 0, 10), kernel(2, 100, 110)]
    assert ledger(run_stage, kernels, rec_tasks=[task(9, 12, 88)], rec_calls=calls) == [
        (10, 12, "host_wait", "unrecorded"),
        (12, 88, "copy", None),
        (88, 90, "host_wait", "synchronize"),
        (90, 100, "host_wait", "unrecorded"),
    ]


def test_work_after_a_blocking_call_is_put_down_to_it_for_as_long_as_it_blocked(run_stage):
    calls = [
        call(1, "aclrtSynchronizeStream", 70, 102, "acl"),
        call(2, "aclnnAdd", 110, 200, "acl"),
        launch(2, 190, 195),
    ]
    assert ledger(run_stage, [kernel(1, 0, 100), kernel(2, 200, 210)], rec_calls=calls) == [
        (100, 102, "host_wait", "synchronize"),
        (102, 134, "host_wait", "after_synchronize"),
        (134, 200, "host_wait", "operator"),
    ]


@pytest.mark.parametrize(
    ("gap", "expected"), [(30 * US - 1, ("queued", "kernel_wait")), (30 * US, ("unexplained", None))]
)
def test_kernel_wait_ns_parts_a_short_gap_from_an_unexplained_one(run_stage, gap, expected):
    assert ledger(run_stage, [kernel(1, 0, 10), kernel(2, 10 + gap, 20 + gap)], "kind, cause") == [expected]


@pytest.mark.parametrize(("latency", "kinds"), [(100 * US, ["host_wait"]), (100 * US + 1, ["host_wait", "queued"])])
def test_launch_latency_ns_parts_a_late_launch_from_work_that_was_held(run_stage, latency, kinds):
    kernels = [kernel(1, 0, 10), kernel(2, 60 + latency, 70 + latency)]
    assert ledger(run_stage, kernels, "kind", rec_calls=[launch(2, 50, 60)]) == [(kind,) for kind in kinds]


def test_a_copy_that_is_held_in_the_queue_is_no_wait_for_the_host(run_stage):
    calls = [call(1, "aclrtMemcpyAsync", 5, 8, "acl", connection_id=9), launch(2, 510 * US, 511 * US)]
    kernels, copy = [kernel(1, 0, 10), kernel(2, 511 * US, 520 * US)], task(9, 400 * US, 500 * US, connection_id=9)
    found = ledger(run_stage, kernels, "kind, duration_ns // 1000", rec_tasks=[copy], rec_calls=calls)
    assert found == [("queued", 399), ("copy", 100), ("host_wait", 11)]


@pytest.mark.parametrize("has_starter", [True, False])
def test_the_gap_before_a_graph_belongs_to_the_call_that_replays_it(run_stage, has_starter):
    runs = [
        kernel(uid, uid * 1000 * US, (uid * 1000 + 100) * US, connection_id=1, model_id=3, name="k") for uid in (1, 2)
    ]
    calls = [
        call(1, "aten::index", 1100 * US, 1950 * US),
        call(2, "aclmdlRIExecuteAsync", 1950 * US, 2000 * US, "acl", connection_id=7),
    ]
    starters = [task(9, 1990 * US, 1991 * US, "MODEL_EXECUTE", connection_id=7)] if has_starter else []
    assert ledger(run_stage, runs, "kind, host_call, duration_ns // 1000", rec_calls=calls, rec_tasks=starters) == [
        ("host_wait", "aten::index", 850),
        ("host_wait", "aclmdlRIExecuteAsync", 50),
    ]


def test_a_host_that_has_asked_for_the_next_graph_already_did_not_delay_this_one(run_stage):
    runs = [
        kernel(uid, uid * 1000 * US, (uid * 1000 + 100) * US, connection_id=1, model_id=3, name="k") for uid in (1, 2)
    ]
    calls = [call(n, "aclmdlExecuteAsync", at, at + 5, "acl", connection_id=n) for n, at in ((7, US), (8, 1500 * US))]
    starters = [task(9, 1990 * US, 1991 * US, "MODEL_EXECUTE", connection_id=7)]
    assert ledger(run_stage, runs, "kind", rec_calls=calls, rec_tasks=starters) == [("queued",)]


@pytest.mark.parametrize(
    ("described", "computing_ns"),
    [
        ({"host_type": "KERNEL_AICORE"}, 50),
        ({"host_type": "UNKNOWN", "device_type": "AI_CORE"}, 50),
        ({"host_type": "FFTS_PLUS", "device_type": "AIV", "context_id": 0}, 50),
        ({"host_type": "FFTS_PLUS", "device_type": "AI_CORE"}, 10),
        ({"host_type": "KERNEL_MIX_AIC", "is_wrapper": True}, 10),
        ({"host_type": "KERNEL_AIVEC", "connection_id": 7}, 10),
        ({"host_type": "EVENT_WAIT"}, 10),
    ],
    ids=str,
)
def test_a_task_on_an_ai_core_computes_even_without_a_name(run_stage, described, computing_ns):
    tables = {
        "rec_tasks": [task(9, 20, 60) | described],
        "rec_comm_ops": [collective(1, 70, 80) | {"connection_id": 7}],
    }
    assert run_stage("overall", "computing_ns", rec_kernels=[kernel(1, 0, 10)], **tables) == [(computing_ns,)]


def test_the_frameworks_step_table_still_leaves_out_a_task_without_a_name(run_stage):
    tables = {"rec_kernels": [kernel(1, 0, 10 * US)], "rec_tasks": [task(9, 20 * US, 60 * US, "KERNEL_AICORE")]}
    found = run_stage(
        "csv_step_trace_time", "split_part(line, ',', 2)", src_capture=[{"has_framework": True}], **tables
    )
    assert found == [("10.0",)]


def test_the_lead_in_counts_for_its_step_and_not_for_e2e(run_stage):
    tables = {
        "rec_steps": [{"step_id": 1, "start_ns": 100, "end_ns": 400, "is_host_range": True}],
        "rec_calls": [call(1, "enumerate(DataLoader)#__next__", 110, 280), launch(1, 290, 295)],
        "rec_kernels": [kernel(1, 300, 350)],
    }
    where = "cause = 'dataloader'"
    assert run_stage("ledger", "step_id, is_lead_in, duration_ns", where=where, **tables) == [(1, True, 170)]
    assert run_stage("overall", "e2e_ns, free_ns, lead_in_ns", **tables) == [(50, 0, 200)]
    assert run_stage("step_overall", "e2e_ns, free_ns, lead_in_ns", **tables) == [(250, 200, 200)]
    assert run_stage("idle_gaps", **tables) == []


def test_time_before_the_first_step_and_after_the_last_work_is_outside(run_stage):
    events = [task(8, 0, 1, "EVENT_RECORD"), task(9, 900, 901, "EVENT_RECORD")]
    steps = [{"step_id": 1, "start_ns": 100, "end_ns": 400}]
    assert ledger(
        run_stage, [kernel(1, 300, 350)], rec_tasks=events, rec_steps=steps, rec_calls=[launch(1, 290, 295)]
    ) == [
        (0, 100, "outside", None),
        (100, 300, "host_wait", "unrecorded"),
        (350, 400, "outside", None),
        (400, 901, "outside", None),
    ]


SPANS = st.lists(st.tuples(st.integers(1, 120), st.integers(0, 25)), max_size=8)


@settings(max_examples=10)
@given(kernels=SPANS, calls=SPANS, copies=SPANS, steps=SPANS)
def test_every_instant_has_one_row_of_the_kind_that_a_plain_loop_gives(run_stage, kernels, calls, copies, steps):
    kernels = [(60, 5), *kernels]
    tables = {
        "rec_comm_ops": [collective(uid, at, at + length) for uid, (at, length) in enumerate(calls)],
        "rec_tasks": [task(100 + uid, at, at + length) for uid, (at, length) in enumerate(copies)],
        "rec_steps": [{"step_id": n, "start_ns": at, "end_ns": at + length} for n, (at, length) in enumerate(steps)],
    }
    runs = [kernel(uid, at, at + length) for uid, (at, length) in enumerate(kernels)]
    busy = {"computing": kernels, "communication": calls, "copy": copies}
    work = [span for spans in busy.values() for span in spans]
    first, last = min(at for at, _ in work), max(at + length for at, length in work)

    def kind(instant):
        return next((name for name, spans in busy.items() if any(0 <= instant - at < n for at, n in spans)), "idle")

    expected = [(instant, kind(instant), instant < first) for instant in range(min(work + steps)[0], last)]
    columns = f"unnest(range(start_ns, end_ns)), if(kind IN {tuple(busy)}, kind, 'idle'), is_lead_in"
    assert run_stage("ledger", columns, rec_kernels=runs, **tables) == expected
