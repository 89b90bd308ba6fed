"""The tables that sum up a capture for the checks."""

import pytest

from support.checks import MB, MS, US


def kernels(*rows):
    """Back to back on one stream."""
    listed, at = [], 0
    for uid, row in enumerate(rows):
        kernel = {"op_type": "Add", "core_type": "AI_VECTOR_CORE", "duration_ns": MS, "is_communication": False} | row
        listed.append({"task_uid": uid, "stream_id": 1, "start_ns": at} | kernel)
        at += kernel["duration_ns"]
    return listed


def test_like_kernels_form_a_group_weighted_by_time(run_stage):
    given = kernels(
        {"bound_ratio": 0.2}, {"bound_ratio": 0.6, "duration_ns": 3 * MS}, {"input_shapes": "8"}, {"is_warmup": True}
    )
    found = run_stage("kernel_groups", columns="runs, total_ns, longest_ns, busy_ratio", kernels=given)
    assert found == [(1, MS, MS, None), (2, 4 * MS, 3 * MS, 0.5)]


@pytest.mark.parametrize(("drop_ns", "throttled_ns"), [(0, MS // 2), (MS, 0)])
def test_a_low_clock_counts_under_a_kernel_and_not_after_it(run_stage, drop_ns, throttled_ns):
    clock = [{"time_ns": -1, "mhz": 1800}, {"time_ns": drop_ns, "mhz": 900}]
    assert run_stage("kernel_groups", columns="throttled_ns", kernels=kernels({}), frequencies=clock) == [
        (throttled_ns,)
    ]


@pytest.mark.parametrize(
    ("rule", "runs", "gap_ns", "pairs"),
    [
        ("fusible_pair_runs", 6, 400 * US, [(True, 6, 600 * US, 300 * US)]),
        ("fusible_pair_runs", 5, 400 * US, []),
        ("starved_pair_share", 6, 226 * US, [(True, 6, 600 * US, 300 * US)]),
        ("starved_pair_share", 6, 225 * US, [(False, 6, 600 * US, 300 * US)]),
    ],
)
def test_kernels_that_keep_following_each_other_are_a_pair(run_stage, rule, runs, gap_ns, pairs):
    given = kernels(*[{"op_type": "Cast", "duration_ns": 50 * US}, {"duration_ns": 100 * US}] * runs)
    gaps = [{"next_task_uid": 2 * n + 1, "duration_ns": gap_ns, "cause": "host_wait"} for n in range(runs)]
    assert (
        run_stage("kernel_pairs", columns="is_starved, runs, total_ns, shorter_ns", kernels=given, idle_gaps=gaps)
        == pairs
    )


@pytest.mark.parametrize(
    ("operators", "found"),
    [
        ("to pow mean add_ rsqrt to mul", [("torch_npu.npu_rms_norm", 6 * MS, 5)]),
        ("to pow mean add_ rsqrt to sub", []),
        ("gelu", [("torch_npu.fast_gelu", MS, 0)]),
    ],
)
def test_a_fused_api_spares_all_kernels_of_its_operators_but_one(run_stage, operators, found):
    names = list(enumerate(operators.split()))
    call = {"role": "operator", "is_inside_operator": False, "thread_id": 1}
    launch = {"issue_thread_id": 1, "duration_ns": MS, "is_communication": False}
    assert found == run_stage(
        "fused_api_kernels",
        columns="api, total_ns, spared_runs",
        kernels=kernels(*[{}] * len(names)),
        framework_calls=[
            call | {"call_uid": n, "name": f"aten::{name}", "start_ns": 10 * n, "end_ns": 10 * n + 5}
            for n, name in names
        ],
        work_launches=[launch | {"task_uid": n, "call_uid": n, "issue_ns": 10 * n + 1} for n, _ in names],
    )


@pytest.mark.parametrize(
    ("rule", "more_bytes", "ns", "lost"),
    [
        ("alignment_bytes", 256, 3 * MS, [(1000,)]),
        ("alignment_bytes", 512, 3 * MS, []),
        ("slow_transfer_share", 4, 2510 * US, [(510,)]),
        ("slow_transfer_share", 4, 2490 * US, []),
    ],
)
def test_an_unaligned_copy_counts_if_it_is_slower_than_an_aligned_one(run_stage, rule, more_bytes, ns, lost):
    copy = {"op_uid": 0, "plane_id": 1, "transport": "HCCS"}
    copies = [
        copy | {"size_bytes": 512 * MB, "duration": 2 * MS},
        copy | {"size_bytes": 512 * MB + more_bytes, "duration": ns},
    ]
    assert run_stage("unaligned_copies", columns="round(lost_ns / 1000)", comm_transfers=copies) == lost


@pytest.mark.parametrize(("count", "needs"), [(None, "kernels"), (1, "run"), (2, None)])
def test_one_kernel_is_too_little_to_diagnose_a_run(run_stage, count, needs):
    assert run_stage("check_inputs", columns="needs_run", devices=[{}], overall=[{"kernel_count": count}]) == [(needs,)]
