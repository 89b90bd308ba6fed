"""Each rule of each check, on the smallest input that makes it fire and on a near miss."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pytest

from ascendql.library import load_graph
from support.checks import MB, MS, ODD, US, calls, diagnose, groups, idle, pipe


def delayed(activity, idle_ns, level="acl", **call):
    totals = {"level": level, "name": ODD, "activity": activity, "calls": 1, "total_ns": US, "longest_ns": US} | call
    return idle("host_wait", idle_ns, activity, call_totals=[totals])


def variables(**values):
    return {"settings": [{"scope": "environment", "name": name, "value": value} for name, value in values.items()]}


def matmul(columns=1000, rows=2**17, core="AI_CORE"):
    shapes = {"input_shapes": f"{rows},{columns};1024,{columns}", "input_formats": "ND;ND"}
    return groups({"operator": "MatMulV3", "core_type": core} | shapes | pipe("mac", 0.6))


def attention(head):
    return groups({"operator": "FlashAttentionScore", "input_shapes": f"2,16,2048,{head}"})


def shapes(sizes):
    """One step for each letter, which is its shape."""
    steps = {size: [step for step, other in enumerate(sizes) if other == size] for size in sizes}
    return groups(*({"input_shapes": size, "first_step": at[0], "last_step": at[-1]} for size, at in steps.items()))


def pair(reads="8,8", is_starved=True, moving=None):
    first, second = {"operator": "Cast", "output_shapes": "8,8;"}, {"input_shapes": reads}
    listed = {"previous_group_id": 0, "group_id": 1, "is_starved": is_starved, "runs": 1, "total_ns": MS}
    return groups(*(row | {"vector_move_ratio": moving} for row in (first, second))) | {
        "kernel_pairs": [listed | {"shorter_ns": MS // 2}]
    }


def fused(api="torch_npu.npu_rms_norm", total_ns=MS, spared_ns=0):
    row = {"group_id": 0, "api": api, "total_ns": total_ns, "spared_ns": spared_ns, "spared_runs": int(spared_ns > 0)}
    return groups({}, fused_api_kernels=[row])


def contended(duration_ns=20 * MS, uncovered_ns=6 * MS, lone_uncovered_ns=10 * MS):
    lone = {"ledger": {"transfer": lone_uncovered_ns}}
    return calls(lone, {"duration_ns": duration_ns, "ledger": {"transfer": uncovered_ns}})


def with_varying_shapes(**values):
    return shapes("abc") | variables(**values)


class Rule(NamedTuple):
    check: str
    tables: Callable
    fires: object
    near_miss: object
    cost_ns: int | None


# A rule that a threshold decides is named after it, up to the colon.
RULES = {
    "long_kernel_ns: on the AI CPU": Rule(
        "aicpu", lambda ns: groups({"core_type": "AI_CPU", "total_ns": ns}), 20 * US, 20 * US - 1, 20 * US
    ),
    "GetNext has no other core": Rule(
        "aicpu", lambda name: groups({"core_type": "AI_CPU", "operator": name}), "Unique", "GetNext", MS
    ),
    "long_kernel_ns: without a busy pipe": Rule(
        "no_busy_pipe", lambda runs: groups(pipe("vec", 0.4) | {"runs": runs}), 50, 51, MS
    ),
    "new_shape_steps": Rule("varying_shapes", shapes, "abc", "abb", None),
    "new_shape_share": Rule("varying_shapes", shapes, "abcdeeeee", "abcdeeeeee", None),
    "kernel_fault_share": Rule(
        "no_busy_pipe", lambda ns: groups(pipe("vec", 0.4) | {"total_ns": ns}), 200 * US, 199 * US, 200 * US
    ),
    "busy_pipe_share": Rule("limiting_pipe", lambda busy: groups(pipe("mte2", busy, 0.2)), 0.8, 0.799, MS),
    "an arithmetic pipe is no limit": Rule(
        "limiting_pipe", lambda name: groups(pipe(name, 0.9, 0.2)), "mte2", "vec", MS
    ),
    "matmul_multiple": Rule("unaligned_shapes", matmul, 1024 + 128, 1024 + 256, MS),
    "large_matmul_bytes": Rule("unaligned_shapes", lambda rows: matmul(rows=rows), 51405, 51404, MS),
    "a matmul on mixed cores": Rule("unaligned_shapes", lambda core: matmul(core=core), "MIX_AIC", "MIX_AIV", MS),
    "attention_multiple": Rule("unaligned_shapes", attention, 64, 128, MS),
    "blocks that leave a wave half full": Rule("idle_cores", lambda blocks: groups({"block_num": blocks}), 72, 96, MS),
    "clock_drop_share": Rule("throttling", lambda ns: groups({"throttled_ns": ns}), 50 * US, 50 * US - 1, 50 * US),
    "throttling_share": Rule(
        "throttling", lambda ns: groups({"throttled_ns": ns, "total_ns": 20 * US}), 10 * US, 10 * US - 1, 10 * US
    ),
    "a fused API by what it spares": Rule("fused_api", lambda ns: fused(spared_ns=ns), 100 * US, 99 * US, MS),
    "a fused API for one kernel by its time": Rule(
        "fused_api", lambda ns: fused("torch_npu.fast_gelu", ns), 100 * US, 99 * US, 100 * US
    ),
    "neighbours that share a tensor": Rule("fusible_kernels", pair, "4;8,8", "4;;8,9", MS),
    "neighbours bound by memory": Rule("fusible_kernels", lambda ratio: pair("8,8", False, ratio), 0.81, 0.8, MS),
    "device_wait_share: late launches": Rule(
        "host_bound", lambda ns: idle("host_wait", ns, "operator"), 2 * MS, 2 * MS - 1, 2 * MS
    ),
    "late launches that no other check explains": Rule(
        "host_bound", lambda cause: idle("host_wait", 5 * MS, cause), "unrecorded", "after_synchronize", 5 * MS
    ),
    "device_wait_share: queued work": Rule(
        "queued_idle", lambda ns: idle("queued", ns, "held"), 2 * MS, 2 * MS - 1, 2 * MS
    ),
    "device_wait_share: copies": Rule("copies", lambda ns: idle("copy", ns), 2 * MS, 2 * MS - 1, 2 * MS),
    "unexplained_share": Rule("unexplained_idle", lambda ns: idle("unexplained", ns), 5 * MS, 5 * MS - 1, 5 * MS),
    "time outside the program is no finding": Rule(
        "unexplained_idle", lambda kind: idle(kind, 9 * MS), "unexplained", "outside", 9 * MS
    ),
    "host_activity_share": Rule("compile", lambda ns: delayed("compile", ns), MS, MS - 1, MS),
    "gc_pause_ns": Rule("gc", lambda ns: delayed("gc", US, longest_ns=ns), MS, MS - 1, US),
    "a pause only if the device waits": Rule("gc", lambda ns: delayed("gc", ns, longest_ns=9 * MS), 1, 0, 1),
    "dataloader_fetch_ns": Rule(
        "dataloader", lambda ns: delayed("dataloader", US, longest_ns=ns), 10 * MS, 10 * MS - 1, US
    ),
    "compile_calls_share": Rule("compile", lambda ns: delayed("compile", US, total_ns=ns), 10 * MS, 10 * MS - 1, US),
    "allocator_calls_ns": Rule(
        "allocator", lambda ns: delayed("allocation", US, total_ns=ns), 10 * MS, 10 * MS - 1, US
    ),
    "the idle time that follows a blocking call": Rule(
        "synchronization", lambda ns: idle("host_wait", ns, "after_synchronize"), MS, MS - 1, MS
    ),
    "synchronize_ratio": Rule("synchronization", lambda count: delayed("synchronize", US, calls=count), 16, 15, US),
    "synchronize_calls": Rule(
        "synchronization",
        lambda count: delayed("synchronize", US, calls=count) | {"overall": {"kernel_count": 2}},
        10,
        9,
        US,
    ),
    "sync_batch_norm_calls": Rule(
        "sync_batch_norm",
        lambda count: {"call_totals": [{"level": "op", "name": "SyncBatchNorm", "calls": count, "total_ns": MS}]},
        20,
        19,
        None,
    ),
    "blocking launches": Rule("environment", lambda value: variables(ASCEND_LAUNCH_BLOCKING=value), "1", "0", None),
    "a default only with its symptom": Rule(
        "environment", lambda ns: delayed("allocation", ns) | variables(PYTORCH_NPU_ALLOC_CONF=None), MS, MS - 1, None
    ),
    "aclnn_cache_entries": Rule(
        "environment", lambda size: with_varying_shapes(ACLNN_CACHE_LIMIT=size), "9999", "10000", None
    ),
    "the network's settings are not blamed": Rule(
        "environment",
        lambda name: calls({"transport": "RDMA"}) | variables(**{name: "4"}),
        "HCCL_ALGO",
        "HCCL_RDMA_SL",
        None,
    ),
    "device_wait_share: peers": Rule(
        "peer_wait", lambda ns: calls({"ledger": {"peer_wait": ns}}), 2 * MS, 2 * MS - 1, 2 * MS
    ),
    "a wait that the verdict explains is not counted again": Rule(
        "peer_wait",
        lambda cause: calls({}, ledger=[{"op_uid": 0, "kind": "peer_wait", "cause": cause, "duration_ns": 9 * MS}]),
        None,
        "slow_rank",
        9 * MS,
    ),
    "device_wait_share: transfers": Rule(
        "data_transfer", lambda ns: calls({"ledger": {"transfer": ns}}), 2 * MS, 2 * MS - 1, 2 * MS
    ),
    "device_wait_share: calls of level 0": Rule(
        "uncovered_communication", lambda ns: calls({"ledger": {"communication": ns}}), 2 * MS, 2 * MS - 1, 2 * MS
    ),
    "small_copy_bytes": Rule(
        "small_packets", lambda size: calls({"size_bytes": size}, {}), 16 * MB - 1, 16 * MB, 10 * MS
    ),
    "small_rdma_bytes": Rule(
        "small_packets", lambda size: calls({"size_bytes": size, "transport": "RDMA"}), MB - 1, MB, 10 * MS
    ),
    "small_calls_share": Rule(
        "small_packets", lambda large: calls(*[{"size_bytes": MB}] * 4, *[{}] * large), 15, 16, 40 * MS
    ),
    "small_calls_run_share": Rule(
        "small_packets", lambda ns: calls({"size_bytes": MB, "duration_ns": ns}), MS, MS - 1, MS
    ),
    "rdma_timeout_ns": Rule(
        "retransmission", lambda ns: calls({"transport": "RDMA", "duration_ns": ns}), 4001 * MS, 4000 * MS, 4001 * MS
    ),
    "a retry": Rule("retransmission", lambda retry: calls({"retry": retry}), 1, 0, 10 * MS),
    "slow_transfer_share": Rule("contention", contended, 12_600 * US, 12_400 * US, 6 * MS),
    "covered_transfer_share": Rule("contention", lambda ns: contended(uncovered_ns=ns), 10 * MS, 10 * MS + US, 10 * MS),
    "lone_transfer_share": Rule("contention", lambda ns: contended(lone_uncovered_ns=ns), 9501 * US, 9499 * US, 6 * MS),
    "slow_transfer_run_share": Rule(
        "byte_alignment",
        lambda ns: calls({}, unaligned_copies=[{"op_uid": 0, "lost_ns": ns}]),
        500 * US,
        499 * US,
        10 * MS,
    ),
}
FIRING = {name: rule.tables(rule.fires) for name, rule in RULES.items()}


@pytest.fixture(scope="module")
def english():
    return diagnose(FIRING | {f"not {name}": rule.tables(rule.near_miss) for name, rule in RULES.items()})


@pytest.fixture(scope="module")
def chinese_without_pytorch():
    return diagnose({name: tables | {"check_inputs": {"has_pytorch": False}} for name, tables in FIRING.items()}, "zh")


@pytest.mark.parametrize("name", RULES)
def test_a_rule_fires_with_its_cost_and_a_near_miss_does_not(english, name):
    rule = RULES[name]
    assert english[name][rule.check]["cost_ns"] == rule.cost_ns
    assert rule.check not in english[f"not {name}"]


def test_evidence_adds_up_to_the_cost(english):
    for finding in (finding for found in english.values() for finding in found.values()):
        assert finding["evidence"] and finding["evidence_sql"].isprintable()
        assert sum(row.get("cost_ns", 0) for row in finding["evidence"]) == (finding["cost_ns"] or 0), finding


def test_every_finding_is_worded_in_both_languages(english, chinese_without_pytorch):
    for name, rule in RULES.items():
        for found, stop in ((english, "."), (chinese_without_pytorch, "。")):
            finding = found[name][rule.check]
            assert finding["title"] != rule.check
            assert finding["message"].endswith(stop) and finding["remedy"].endswith(stop), finding
            # A value that is missing leaves a hole in its sentence.
            assert not re.search(
                r"  | [.,:)](?!\w)| [。，：]|[:：][.。]|\( ", finding["message"] + finding["remedy"]
            ), finding


def test_names_from_a_capture_stay_as_they_are(english):
    assert (
        english["long_kernel_ns: on the AI CPU"]["aicpu"]["message"]
        == f"Operators fall back to the AI CPU for 20.0 µs: {ODD}."
    )


def test_without_pytorch_no_remedy_names_its_options(english, chinese_without_pytorch):
    def naming_it(found):
        words = (
            r"torch|\.item\(\)|non_blocking|num_workers|empty_cache|bucket_cap|async_op|CPU_AFFINITY|ProfilerActivity"
        )
        return {
            check for name in RULES for check, finding in found[name].items() if re.search(words, finding["remedy"])
        }

    assert len(naming_it(english)) > 8
    # This check fires only on PyTorch's own operators.
    assert naming_it(chinese_without_pytorch) == {"fused_api"}


def test_every_check_of_these_folders_has_a_rule():
    folders = ("communication", "host", "kernels")
    texts = [stage.sql for stage in load_graph() if stage.layer == "checks" and stage.path.parent.name in folders]
    named = {check for text in texts for check in re.findall(r"'(\w+)' AS check_id", text)}
    assert len(named) > 15 and named <= {rule.check for rule in RULES.values()}
