"""Why a device was idle, and what its host was doing."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.host import call, kernel, launch, links
from support.results import rows

US = 1000


def test_a_gap_is_judged_by_the_launch_of_the_work_that_ends_it(run_stage):
    kernels = [kernel(uid, start * US, (start + 10) * US) for uid, start in enumerate([100, 120, 159, 199, 300], 1)]
    calls = [
        launch(1, 0, 1),
        launch(2, 114 * US, 115 * US),
        launch(3, 130 * US, 131 * US),
        launch(4, 140 * US, 141 * US),
    ]
    copies = [{"task_uid": uid, "start_ns": at * US, "duration": US} for uid, at in ((8, 50), (9, 320))]
    columns = "duration_ns // 1000, cause, before_launch_ns, next_task_uid, step_id"
    assert run_stage("idle_gaps", columns, "start_ns", rec_kernels=kernels, rec_calls=calls, rec_tasks=copies) == [
        (50, "outside", 0, 1, 1),
        (10, "host_wait", 4 * US, 2, 1),
        (29, "kernel_wait", 0, 3, 1),
        (30, "queued", 0, 4, 1),
        (91, "unexplained", None, 5, 1),
        (11, "outside", None, None, 1),
    ]


def test_a_stream_that_idles_while_another_runs_is_not_an_idle_device(run_stage):
    kernels = [kernel(1, 0, 10, stream_id=1), kernel(2, 5, 90, stream_id=2), kernel(3, 80, 100, stream_id=1)]
    assert run_stage("idle_gaps", rec_kernels=kernels) == []


def test_of_work_that_starts_together_the_first_launched_ends_the_gap(run_stage):
    tables = {
        "rec_kernels": [kernel(1, 10, 20), kernel(2, 100, 110)],
        "rec_comm_ops": [{"op_uid": 1, "connection_id": 7, "start_ns": 100, "duration": 10}],
        "rec_tasks": [{"task_uid": 5, "start_ns": 100, "duration": 1}],
        "rec_calls": [launch(7, 5, 6), launch(2, 50, 51)],
    }
    assert run_stage("idle_gaps", "cause, next_task_uid, next_op_uid", **tables) == [("kernel_wait", 5, 1)]


def activity_in_a_gap(run_stage, *calls, columns="host_activity, host_call"):
    """The gap lasts from 100 to 200. Thread 1 asks for its kernel and thread 2 launches it."""
    tables = {
        "rec_kernels": [kernel(1, 90, 100), kernel(2, 200, 210)],
        "rec_calls": [call(99, "aten::add", 190, 192), launch(2, 195, 197, thread_id=2), *calls],
        "rec_links": links(k2=99),
    }
    return run_stage("idle_gaps", columns, **tables)[0]


@pytest.mark.parametrize(
    ("activity", "name", "level", "thread_id"),
    [
        ("gc", "GC", "gc", 9),
        ("dataloader", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", "op", 1),
        ("compile", "aclopCompileAndExecute", "acl", 2),
        ("allocation", "aclrtMalloc", "acl", 1),
        ("synchronize", "aclrtSynchronizeStreamWithTimeout", "acl", 1),
        ("operator", "aten::nonzero", "op", 1),
    ],
)
def test_the_host_activity_is_what_fills_the_gap_on_either_launching_thread(
    run_stage, activity, name, level, thread_id
):
    assert activity_in_a_gap(run_stage, call(1, name, 50, 180, level, thread_id)) == (activity, name)


def test_ranges_frames_and_helper_threads_explain_nothing(run_stage):
    calls = [
        call(1, "ProfilerStep#1", 0, 300),
        call(2, "train_dataloader.py(9): main", 0, 300, "python"),
        call(3, "aclrtSynchronizeEvent", 0, 300, "acl", thread_id=9),
    ]
    assert activity_in_a_gap(run_stage, *calls) == ("unexplained", None)


@pytest.mark.parametrize(("end", "expected"), [(138, ("unexplained", None, None)), (170, ("compile", "opCompile", 70))])
def test_a_call_gets_only_the_part_of_a_gap_that_it_covers(run_stage, end, expected):
    compiling = call(1, "opCompile", 100, end, "acl")
    assert activity_in_a_gap(run_stage, compiling, columns="host_activity, host_call, host_call_ns") == expected


DOINGS = {"gc": ("GC", "gc"), "compile": ("opCompile", "acl"), "allocation": ("aclrtMallocAlign32", "acl")}
DOINGS["operator"] = ("aclnnAdd", "acl")


@settings(max_examples=12)
@given(
    st.sets(st.integers(1, 40), min_size=2, max_size=15),
    st.lists(
        st.tuples(st.sampled_from(list(DOINGS)), st.integers(0, 160), st.integers(0, 30)), min_size=8, max_size=25
    ),
)
def test_each_nanosecond_of_a_host_wait_goes_to_the_strongest_activity(run_stage, slots, doings):
    starts = [4 * slot for slot in sorted(slots)]
    calls = [call(n, DOINGS[what][0], at, at + length, DOINGS[what][1]) for n, (what, at, length) in enumerate(doings)]
    calls += [launch(start, start, start) for start in starts]
    expected = []
    for before, after in pairwise(starts):
        for instant in range(before + 1, after):
            under_way = {what for what, at, length in doings if at <= instant < at + length}
            expected.append((instant, next((what for what in DOINGS if what in under_way), "unrecorded")))
    kernels = [kernel(start, start, start + 1) for start in starts]
    instants = "unnest(range(start_ns, end_ns)), cause"
    assert run_stage("ledger", instants, where="kind = 'host_wait'", rec_calls=calls, rec_kernels=kernels) == expected


@pytest.mark.parametrize(
    ("path", "causes"),
    [
        ("pytorch-db-level2/rank0_ascend_pt", {"host_wait": (37, 20064), "kernel_wait": (4, 10), "queued": (49, 5165)}),
        (
            "pytorch-text-level2/rank0_ascend_pt",
            {"host_wait": (38, 19951), "kernel_wait": (4, 10), "queued": (48, 5072)},
        ),
        ("pytorch-text-cann9", {"host_wait": (34, 10187)}),
    ],
)
def test_causes_between_the_first_and_last_kernel_of_a_real_capture(shared, analysed, path, causes):
    out = analysed(shared / "captures/real" / path)
    found = rows(
        out,
        "SELECT cause, (count(*), round(sum(duration_ns) / 1000)) FROM idle_gaps "
        "WHERE start_ns > (SELECT min(start_ns) FROM kernels) AND end_ns < (SELECT max(end_ns) FROM kernels) "
        "GROUP BY cause",
    )
    assert dict(found) == causes
    assert rows(out, "SELECT sum(duration_ns) FROM idle_gaps") == rows(out, "SELECT free_ns FROM overall")


@pytest.mark.parametrize("form", ["unified", "text"])
def test_a_planted_collection_explains_the_longest_gap(made, analysed, form):
    out = analysed(made(form=form, stall=(0, 2)))
    longest = rows(out, "SELECT cause, host_activity FROM idle_gaps ORDER BY duration_ns DESC LIMIT 1")
    assert longest == [("host_wait", "gc")]
