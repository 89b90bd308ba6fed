"""Ranges, step markers, and which step work belongs to."""

from support.host import call, kernel, launch, links
from support.results import rows

ENTERED = "torch/_ops.py(692): __call__\ntorch/autograd/profiler.py(631): __enter__\ntrain.py(7): main"
EVALUATE = "autograd::engine::evaluate_function: MmBackward0"


def test_ranges_are_told_from_operators(run_stage):
    calls = [
        call(1, "forward", 0, 100),
        call(2, "aten::conv2d", 10, 50),
        call(3, "Conv2D", 20, 30),
        call(4, "inside a custom operator", 35, 45),
        call(5, "record_event", 60, 70),
        call(6, "MyFunction", 75, 80, sequence_number=3),
        call(7, "my::phase", 110, 120, call_stack=ENTERED),
        call(8, "torch.distributed.ddp.reducer::copy_bucket_to_grad", 130, 140),
        call(9, EVALUATE, 150, 160),
        call(10, "MmBackward0", 151, 159),
        call(11, "decode", 170, 180, "mstx"),
        call(12, "a mark", 190, 190, "mstx"),
    ]
    assert run_stage("ranges", "name, source, device_ns, idle_ns", "start_ns", rec_calls=calls) == [
        ("forward", "record_function", None, None),
        ("inside a custom operator", "record_function", None, None),
        ("my::phase", "record_function", None, None),
        ("decode", "mstx", None, None),
    ]


def test_a_range_has_the_kernels_launched_in_it_and_the_idle_time_under_it(run_stage):
    calls = [call(1, "prefill", 10, 125, "mstx"), launch(1, 10, 12), launch(2, 20, 22), launch(3, 125, 127)]
    kernels = [kernel(1, 100, 110), kernel(2, 200, 230), kernel(3, 300, 400)]
    found = run_stage("ranges", "kernel_count, device_ns, idle_ns", rec_calls=calls, rec_kernels=kernels)
    assert found == [(2, 40, 15)]


def test_a_range_has_what_autograd_launches_but_not_what_a_thread_with_its_own_ranges_does(run_stage):
    calls = [
        call(1, "backward", 0, 100),
        call(2, EVALUATE, 10, 30, thread_id=2),
        call(3, "aten::mm", 15, 25, thread_id=2),
        call(4, "prefetch", 40, 60, thread_id=3),
        call(5, "aten::add", 45, 55, thread_id=3),
    ]
    kernels = [kernel(1, 200, 207), kernel(2, 300, 330)]
    found = run_stage("ranges", "name, device_ns", rec_calls=calls, rec_kernels=kernels, rec_links=links(k1=3, k2=5))
    assert found == [("backward", 7), ("prefetch", 30)]


def steps_of_kernels(run_stage, is_host_range):
    steps = [
        {"step_id": n, "start_ns": 100 * n, "end_ns": 100 * n + 90, "is_host_range": is_host_range} for n in (1, 2)
    ]
    calls = [call(1, "aten::mm", 180, 185), launch(1, 205, 206, thread_id=2), launch(2, 195, 196, thread_id=2)]
    kernels = [kernel(1, 210, 220), kernel(2, 230, 240), kernel(3, 250, 260)]
    tables = {"rec_steps": steps, "rec_calls": calls, "rec_kernels": kernels, "rec_links": links(k1=1)}
    return run_stage("kernels", "task_uid, step_id", where="step_id IS NOT NULL", **tables)


def test_work_belongs_to_the_host_step_in_which_the_framework_asked_for_it(run_stage):
    assert steps_of_kernels(run_stage, is_host_range=True) == [(1, 1), (3, 2)]


def test_work_belongs_to_the_device_step_in_which_it_starts(run_stage):
    assert steps_of_kernels(run_stage, is_host_range=False) == [(1, 2), (2, 2), (3, 2)]


def test_a_collective_belongs_to_the_host_step_in_which_it_was_launched(run_stage):
    tables = {
        "rec_calls": [call(1, "decode", 0, 50, "mstx"), call(2, "decode", 50, 200, "mstx"), launch(7, 10, 20)],
        "rec_comm_ops": [{"op_uid": 1, "connection_id": 7, "start_ns": 100, "duration": 10}],
    }
    assert run_stage("comm_ops", "op_uid, step_id", params=[{"step_marker": "decode"}], **tables) == [(1, 1)]


def test_a_replayed_task_belongs_to_the_step_in_which_it_starts(run_stage):
    calls = [call(1, "decode", 0, 150, "mstx"), call(2, "decode", 150, 300, "mstx"), launch(1, 5, 9)]
    replays = [kernel(uid, 100 * uid, 100 * uid + 5, connection_id=1, model_id=3, name="k") for uid in (1, 2)]
    found = run_stage(
        "kernels", "task_uid, step_id", params=[{"step_marker": "decode"}], rec_calls=calls, rec_kernels=replays
    )
    assert found == [(1, 1), (2, 2)]


def test_markers_replace_the_frameworks_steps_and_do_not_nest(run_stage):
    spans = [(0, 100), (10, 20), (90, 150), (200, 300)]
    tables = {
        "params": [{"step_marker": "decode"}],
        "rec_calls": [call(uid, "decode", *span) for uid, span in enumerate(spans)],
        "rec_steps": [{"step_id": 50, "start_ns": 0, "end_ns": 400, "is_host_range": True}],
    }
    found = run_stage("steps", "step_id, source, start_ns, end_ns", **tables)
    assert found == [(1, "marker", 0, 100), (2, "marker", 100, 150), (3, "marker", 200, 300)]
    assert run_stage("step_quality", "count", **tables) == [(2,)]
    assert run_stage("marker_quality", **tables) == []


def test_a_marker_that_matches_nothing_names_the_ranges_that_exist(run_stage):
    calls = [
        call(1, "prefill", 0, 5),
        call(2, "decode", 10, 15),
        call(3, "decode", 20, 25),
        call(4, "aten::mm", 30, 35),
    ]
    ((message,),) = run_stage("marker_quality", "message", params=[{"step_marker": "Decode"}], rec_calls=calls)
    assert message.startswith('--step-marker "Decode" names no range')
    assert message.endswith('Its ranges are "decode" (2), "prefill" (1).')


def test_a_marker_on_a_capture_without_ranges_says_how_to_record_some(cli, made, tmp_path):
    done = cli("analyze", made(), "-o", tmp_path / "out", "--emit", "parquet", "--step-marker", "decode")
    assert "--step-marker" in done.stderr
    assert "record_function" in done.stderr


def test_the_ranges_of_a_real_capture(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt")
    found = dict(rows(out, "SELECT name, kernel_count FROM ranges"))
    assert set(found) == {
        "ProfilerStep#50",
        "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__",
        "DistributedDataParallel.forward",
        "Optimizer.zero_grad#SGD.zero_grad",
        "Optimizer.step#SGD.step",
    }
    assert found["ProfilerStep#50"] == 187
