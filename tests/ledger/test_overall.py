"""The rules behind `kernel_class`, `overall` and `step_overall`."""

import json

import pytest

from support.host import call, links
from support.results import rows

DEVICE = [{"begin_ns": 0}]
PARENTS = "e2e_ns, computing_ns, uncovered_ns, free_ns"


def kernels(*described):
    return [{"task_uid": uid, "start_ns": 100 * uid, "duration": 10} | row for uid, row in enumerate(described, 1)]


def classes(run_stage, described, **tables):
    found = run_stage("kernel_classes", "kernel_class", "task_uid", rec_kernels=kernels(*described), **tables)
    return [name for (name,) in found]


def test_the_first_rule_that_matches_gives_the_class(run_stage):
    cases = [
        ({"name": "aclnnInplaceCopy_TensorMove", "op_type": "PagedAttentionMask"}, "paged_attention"),
        ({"name": "aclnnInplaceCopy_TensorMoveAiCore", "op_type": "MatMul"}, "tensor_move"),
        ({"name": "TensorMove", "core_type": "AI_VECTOR_CORE"}, "vector"),
        ({"name": "MatmulAllReduce", "op_type": "MatmulAllReduce"}, "fused_comm"),
        ({"name": "x", "op_type": "FlashAttentionScoreGrad"}, "fa"),
        ({"name": "x", "op_type": "FusedInferAttentionScore"}, "fa"),
        ({"name": "x", "op_type": "Conv2DBackpropInput"}, "conv"),
        ({"name": "x", "op_type": "Deconvolution", "core_type": "AI_CORE"}, "other_cube"),
        ({"name": "x", "op_type": "BatchMatMulV2"}, "matmul"),
        ({"name": "x", "core_type": "MIX_AIV", "host_type": "KERNEL_AICORE"}, "vector"),
        ({"name": "x", "core_type": "N/A", "host_type": "KERNEL_AICORE"}, "other_cube"),
        ({"name": "x", "core_type": "AI_CPU"}, "vector"),
        ({"name": "allreduceAicpuKernel", "core_type": "AI_CPU"}, "communication"),
        ({"name": "x"}, None),
    ]
    assert classes(run_stage, [kernel for kernel, _ in cases]) == [name for _, name in cases]


def test_counters_overrule_the_core_type(run_stage):
    found = classes(
        run_stage,
        [{"core_type": "AI_CORE"}, {"core_type": "MIX_AIV"}],
        rec_counter_names=[{"position": 1, "name": "aiv_total_time"}, {"position": 2, "name": "aic_total_time"}],
        rec_counters=[{"task_uid": 1, "counters": [5, 0]}, {"task_uid": 2, "counters": [5, 1]}],
    )
    assert found == ["vector", "other_cube"]


def test_a_kernel_joins_the_outermost_family_operator_around_its_launch_on_its_thread(run_stage):
    calls = [
        call(1, "aten::linear", 0, 90),
        call(2, "aten::conv2d", 10, 50),
        call(3, "aten::MM", 20, 40),
        call(4, "aten::MM", 60, 70),
        call(5, "aten::add", 75, 80),
        call(6, "aten::add", 25, 30, thread_id=2),
        call(7, "npu::npu_fusion_attention", 35, 45, thread_id=2),
    ]
    launched = links(k1=3, k2=4, k3=5, k4=6, k5=7)
    found = classes(run_stage, [{"core_type": "AI_VECTOR_CORE"}] * 5, rec_calls=calls, rec_links=launched)
    assert found == ["conv", "matmul", "vector", "vector", "fa"]


def waits(run_stage, tasks, computing=(990, 10)):
    """Tasks are group, plane, name, start and length, within one call from 1 to 1000."""
    fields = "group_name", "plane_id", "name", "start_ns", "duration"
    [found] = run_stage(
        "overall",
        "vendor_wait_ns, worst_wait_ns",
        rec_devices=DEVICE,
        rec_tasks=[],
        rec_kernels=kernels({"start_ns": computing[0], "duration": computing[1]}),
        rec_comm_ops=[{"op_uid": 1, "start_ns": 1, "duration": 999}],
        rec_comm_tasks=[{"position": at} | dict(zip(fields, task, strict=True)) for at, task in enumerate(tasks)],
    )
    return found


def test_the_vendors_wait_is_the_uncovered_part_on_the_plane_that_waits_least_but_does_wait(run_stage):
    tasks = [("g", 0, "Memcpy", 10, 5), ("g", 1, "Notify_Wait", 100, 30), ("g", 2, "Notify_Wait", 100, 400)]
    assert waits(run_stage, tasks, computing=(120, 100)) == (20, 300)


def test_waits_of_concurrent_groups_are_united(run_stage):
    assert waits(run_stage, [("a", 1, "Notify_Wait", 1, 900), ("b", 1, "Notify_Wait", 51, 900)]) == (950, 950)


def test_the_waits_of_an_rdma_transfer_are_not_waits_for_a_peer(run_stage):
    names = ["Notify_Wait", "RDMASend", "RDMASend", "Notify_Wait", "RDMASend", "Notify_Wait", "RDMASend", "Notify_Wait"]
    assert waits(run_stage, [("g", 1, name, 10 + 100 * at, at + 1) for at, name in enumerate(names)])[0] == 1 + 8


def test_wait_is_unknown_where_tasks_have_no_names(run_stage):
    assert waits(run_stage, [("g", -1, "N/A", 100, 30)]) == (None, None)


@pytest.mark.parametrize(("copy", "wait"), [("MEMCPY_ASYNC", "EVENT_WAIT"), ("SDMA_SQE", "EVENT_WAIT_SQE")])
def test_sdma_is_the_copies_of_streams_that_compute_and_wait(run_stage, copy, wait):
    tasks = [(1, copy, 1), (1, wait, 50), (2, copy, 2), (3, copy, 4), (3, wait, 50)]

    def sdma(tasks):
        listed = kernels(*({"stream_id": s, "host_type": kind, "duration": ns} for s, kind, ns in tasks))
        computing = kernels({"stream_id": 1}, {"stream_id": 2})
        return run_stage("overall", "sdma_ns", rec_devices=DEVICE, rec_tasks=listed, rec_kernels=computing)

    assert sdma(tasks) == [(1,)]
    assert sdma([task for task in tasks if task[1] != wait]) == [(3,)]


def test_a_call_that_outlasts_its_step_stays_in_it_and_leaves_the_next_its_kernels(run_stage):
    found = run_stage(
        "step_overall",
        f"step_id, {PARENTS}, communication_ns, bubble_ns, stage_ns",
        rec_devices=DEVICE,
        rec_tasks=[],
        rec_steps=[{"step_id": 1, "start_ns": 100, "end_ns": 200}, {"step_id": 2, "start_ns": 201, "end_ns": 400}],
        rec_kernels=kernels(*({"start_ns": at, "duration": 20} for at in (100, 210, 380))),
        rec_comm_ops=[{"op_uid": 1, "name": "hcom_receive__1_0_1", "start_ns": 150, "duration": 100}],
    )
    assert found == [(1, 130, 20, 80, 30, 100, 100, 50), (2, 170, 40, 0, 130, 0, 0, 190)]


def test_the_step_table_stands_in_for_missing_kernels(run_stage):
    totals = [{"step_id": step, "computing_ns": 5, "uncovered_ns": 3, "free_ns": step} for step in (1, 2)]
    totals.append({"step_id": 3, "computing_ns": 5})
    given = {"rec_devices": DEVICE, "rec_step_totals": totals}
    assert run_stage("overall", f"{PARENTS}, vector_ns, source", **given) == [(19, 10, 6, 3, None, "step_table")]
    assert run_stage("step_overall", "step_id, e2e_ns", **given) == [(1, 9), (2, 10)]


@pytest.mark.parametrize("form", ["sqlite", "unified", "text"])
def test_the_steps_of_a_generated_capture_add_up_to_its_truth(made, analysed, form):
    capture = made() if form == "sqlite" else made(form=form)
    out = analysed(capture)
    [truth] = json.loads((capture.parent / "truth.json").read_text())["devices"]
    [whole] = rows(out, f"SELECT {PARENTS} FROM overall")
    assert whole[1:3] == pytest.approx((truth["compute_ns"], truth["communication_not_overlapped_ns"]), abs=200)
    assert whole[0] == sum(whole[1:])
    steps = rows(out, f"SELECT {PARENTS} FROM step_overall")
    assert len(steps) > 1
    assert all(step[0] == sum(step[1:]) and min(step) > 0 for step in steps)
    _, *busy, free = map(sum, zip(*steps, strict=True))
    # An event may follow the last step.
    [(lead_in,)] = rows(out, "SELECT lead_in_ns FROM overall")
    assert (*busy, free) == (*whole[1:3], pytest.approx(whole[3] + lead_in, abs=100))
