"""Each check, on the smallest input that makes it fire and on a near miss."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pytest

from ascendql.library import load_graph

US, MS, MB = 1000, 1_000_000, 1_000_000
# Stamps are NULL outside a run.
SCOPE = {
    "e2e_ns": 100 * MS,
    "computing_ns": 10 * MS,
    "uncovered_ns": 0,
    "kernel_count": 30,
    "this_capture": "capture_id IS NULL",
    "this_device": "capture_id IS NULL AND device_id = 0",
}
ODD = 'It\'s "$x"\x1b'


def kernels(*rows, **tables):
    """Back to back on one stream. `pipes` holds a kernel's ratios."""
    listed, pipes, at = [], [], 0
    for uid, row in enumerate(rows):
        kernel = {"op_type": ODD, "core_type": "AI_VECTOR_CORE", "duration_ns": MS, "is_communication": False} | row
        pipes.append({"task_uid": uid, "is_possible": True, "is_vector": True} | kernel.pop("pipes", {}))
        listed.append({"task_uid": uid, "stream_id": 1, "start_ns": at} | kernel)
        at += kernel["duration_ns"]
    return {"kernels": listed, "kernel_pipes": pipes} | tables


def calls(level, name, duration_ns, count=1):
    call = {"level": level, "name": name, "thread_id": 1, "duration_ns": duration_ns}
    return [call | {"call_uid": n, "start_ns": n * 50 * MS, "end_ns": n * 50 * MS + duration_ns} for n in range(count)]


def gap(cause, duration_ns, **activities):
    at = {"start_ns": 0, "end_ns": duration_ns, "cause": cause}
    return {
        "gap_causes": [at],
        "idle_gaps": [at | {"duration_ns": duration_ns}],
        "gap_activities": [{"start_ns": 0, "activity": name, "duration_ns": ns} for name, ns in activities.items()],
    }


def delayed(activity, idle_ns, *call):
    return gap("host_wait", idle_ns, **{activity: idle_ns}) | {"host_calls": calls(*call)}


def blocked_from(start_ns):
    [call] = calls("acl", "aclrtSynchronizeDevice", MS)
    return gap("host_wait", 5 * MS, synchronize=US) | {"host_calls": [call | {"start_ns": start_ns}]}


def operators(*names):
    """Each launches one kernel of 1 ms."""
    call = {"role": "operator", "is_inside_operator": False, "thread_id": 1}
    launch = {"issue_thread_id": 1, "duration_ns": MS, "is_communication": False}
    return kernels(
        *[{}] * len(names),
        framework_calls=[
            call | {"call_uid": n, "name": f"aten::{name}", "start_ns": 10 * n, "end_ns": 10 * n + 5}
            for n, name in enumerate(names)
        ],
        work_launches=[launch | {"task_uid": n, "call_uid": n, "issue_ns": 10 * n + 1} for n in range(len(names))],
    )


def collectives(*rows, **tables):
    """A call starts every 10 s. Its last `uncovered_ns` are uncovered: by default, all of it."""
    found = {"comm_ops": [], "comm_traffic": [], "overlap": []}
    for uid, row in enumerate(rows):
        op = {"op_uid": uid, "name": ODD, "start_ns": uid * 10_000 * MS, "duration_ns": 10 * MS} | row
        end = op["start_ns"] + op["duration_ns"]
        found["overlap"].append({"kind": "uncovered", "start_ns": end - op.pop("uncovered_ns", op["duration_ns"])})
        found["overlap"][-1]["end_ns"] = end
        traffic = {"transport": op.pop("transport", "HCCS"), "size_bytes": op.pop("size_bytes", 100 * MB)}
        link_ns = op.pop("link_ns", op.setdefault("transit_ns", op["duration_ns"]))
        found["comm_traffic"].append(traffic | {"op_uid": uid, "duration_ns": link_ns})
        found["comm_ops"].append(op)
    return (
        found | {"scope": {"uncovered_ns": sum(row["end_ns"] - row["start_ns"] for row in found["overlap"])}} | tables
    )


def copies(unaligned_ns):
    sizes = {MB * 512: 2 * MS, MB * 512 + 4: unaligned_ns}
    copy = {"op_uid": 0, "plane_id": 1, "transport": "HCCS"}
    return collectives(
        {},
        comm_transfers=[copy | {"size_bytes": size, "duration": ns} for size, ns in sizes.items()],
        comm_tasks=[{"size_bytes": size, "duration_ns": ns} for size, ns in sizes.items()],
    )


def variables(**values):
    return {"settings": [{"scope": "environment", "name": name, "value": value} for name, value in values.items()]}


def pipe(name, ratio, **pipes):
    return {"bound_pipe": name, "bound_ratio": ratio, "pipes": pipes}


def matmul(columns):
    shapes = {"input_shapes": f"32,4096,{columns};{columns},1024", "input_formats": "ND;ND"}
    return kernels({"op_type": "BatchMatMulV2", "core_type": "AI_CORE"} | shapes | pipe("mac", 0.6, aic_mac_ratio=0.6))


def starved(repeats):
    gaps = [{"task_uid": 2 * n + 1, "start_ns": n * MS, "end_ns": n * MS + 400 * US} for n in range(repeats)]
    pair = [{"op_type": "Cast", "duration_ns": 100 * US}, {"duration_ns": 50 * US}]
    return kernels(*pair * repeats, gap_causes=[row | {"cause": "host_wait"} for row in gaps])


class Case(NamedTuple):
    check: str
    tables: Callable
    fires: object
    near_miss: object
    cost_ns: int | None


CASES = {
    "an AI CPU kernel of 20 us": Case(
        "aicpu", lambda ns: kernels({"core_type": "AI_CPU", "duration_ns": ns}, {}), 20 * US, 20 * US - 1, 20 * US
    ),
    "new shapes in two later steps": Case(
        "varying_shapes",
        lambda sizes: kernels(*({"step_id": step, "input_shapes": size} for step, size in enumerate(sizes))),
        "789",
        "788",
        None,
    ),
    "no pipe at 0.8": Case("no_busy_pipe", lambda ratio: kernels(pipe("vec", ratio)), 0.4, 0.8, MS // 2),
    "a memory pipe at 0.8, not an arithmetic one": Case(
        "limiting_pipe", lambda name: kernels(pipe(name, 0.9, aiv_vec_ratio=0.2)), "mte2", "vec", 700 * US
    ),
    "the last dimension of a batched matmul": Case("unaligned_shapes", matmul, 1000, 1024, 250 * US),
    "the head size of attention, at an unknown cost": Case(
        "unaligned_shapes",
        lambda size: kernels({"op_type": "FlashAttentionScore", "input_shapes": f"2,16,2048,{size}"}),
        80,
        128,
        None,
    ),
    "blocks that leave a wave half full": Case(
        "idle_cores",
        lambda blocks: kernels({"block_num": blocks}, devices=[{"cube_cores": 24, "vector_cores": 48}]),
        72,
        96,
        250 * US,
    ),
    "a low clock under a kernel, not after it": Case(
        "throttling",
        lambda at: kernels({}, frequencies=[{"time_ns": -1, "mhz": 1800}, {"time_ns": at, "mhz": 900}]),
        0,
        MS,
        MS // 2,
    ),
    "an RMS norm spelled out": Case(
        "fused_api", lambda last: operators("to", "pow", "mean", "add_", "rsqrt", "to", last), "mul", "sub", 5 * MS
    ),
    "gelu, at an unknown cost": Case("fused_api", operators, "gelu", "relu", None),
    "six starved pairs": Case("fusible_kernels", starved, 6, 5, 300 * US),
    "memory-bound neighbours": Case(
        "fusible_kernels",
        lambda ratio: kernels(*[pipe("mte2", 0.5, aiv_mte2_ratio=0.5, aiv_mte3_ratio=ratio)] * 7),
        0.4,
        0.3,
        6 * MS,
    ),
    "late launches": Case("host_bound", lambda ns: gap("host_wait", ns), 2 * MS, 2 * MS - 1, None),
    "queued work held back": Case("queued_idle", lambda ns: gap("queued", ns), 2 * MS, 2 * MS - 1, 2 * MS),
    "idle time without a cause": Case(
        "unexplained_idle", lambda ns: gap("unexplained", ns), 5 * MS, 5 * MS - 1, 5 * MS
    ),
    "a pause of 1 ms": Case("gc", lambda ns: delayed("gc", 300 * US, "gc", "GC", ns), MS, MS - 1, 300 * US),
    "a pause only if the device waits": Case(
        "gc", lambda doing: delayed(doing, 5 * MS, "gc", "GC", 9 * MS), "gc", "operator", 5 * MS
    ),
    "a pause before an unknown launch": Case(
        "gc", lambda ns: gap("unexplained", 9 * MS, gc=ns) | {"host_calls": calls("gc", "GC", 1)}, MS, MS - 1, MS
    ),
    "a fetch of 10 ms": Case(
        "dataloader", lambda ns: delayed("dataloader", US, "op", f"DataLoader{ODD}", ns), 10 * MS, 10 * MS - 1, US
    ),
    "one compile call with idle time beneath it": Case(
        "compile", lambda ns: delayed("compile", ns, "acl", "aclopCompileAndExecute", 2 * MS), MS, MS - 1, MS
    ),
    "10 ms of freeing": Case(
        "allocator", lambda count: delayed("allocation", US, "acl", "aclrtFree", MS, count), 10, 9, US
    ),
    "the idle time that follows a blocking call": Case(
        "synchronization",
        lambda ns: gap("host_wait", ns, synchronize=US) | {"host_calls": calls("acl", "aclrtSynchronizeDevice", MS)},
        MS,
        MS - 1,
        MS,
    ),
    "a blocking call only if it began before the device ran dry": Case("synchronization", blocked_from, 0, 1, 5 * MS),
    "a blocking call for most kernels": Case(
        "synchronization",
        lambda count: delayed("synchronize", US, "acl", "aclrtSynchronizeStream", 1, count),
        16,
        15,
        US,
    ),
    "20 calls of SyncBatchNorm": Case(
        "sync_batch_norm", lambda count: {"host_calls": calls("op", "SyncBatchNorm", US, count)}, 20, 19, None
    ),
    "blocking launches": Case("environment", lambda value: variables(ASCEND_LAUNCH_BLOCKING=value), "1", "0", None),
    "a default only with its symptom": Case(
        "environment",
        lambda ns: delayed("allocation", ns, "acl", "aclrtFree", 2 * MS) | variables(PYTORCH_NPU_ALLOC_CONF=None),
        MS,
        MS - 1,
        None,
    ),
    "waiting on any plane": Case(
        "peer_wait",
        lambda ns: collectives(
            {"transit_ns": MS, "wait_ns": 0, "peer_wait_ns": ns},
            comm_planes=[{"op_uid": 0, "transit": MS, "is_described": True, "is_stray": False}],
        ),
        2 * MS,
        2 * MS - 1,
        2 * MS,
    ),
    "waiting only where no kernel covers it": Case(
        "peer_wait", lambda ns: collectives({"transit_ns": 4 * MS, "uncovered_ns": ns}), 7 * MS, 5 * MS, 3 * MS
    ),
    "what the framework's report leaves unexplained": Case(
        "peer_wait", lambda ns: collectives({"transit_ns": 0, "wait_ns": 0, "link_ns": ns}), MS, 9 * MS, 9 * MS
    ),
    "moving data": Case("data_transfer", lambda ns: collectives({"transit_ns": ns}), 2 * MS, 2 * MS - 1, 2 * MS),
    "calls of level 0": Case("uncovered_communication", lambda ns: collectives({"transit_ns": ns}), None, MS, 10 * MS),
    "under 16 MB": Case("small_packets", lambda size: collectives({"size_bytes": size}, {}), MB, 16 * MB, 10 * MS),
    "under 1 MB over RDMA": Case(
        "small_packets", lambda size: collectives({"size_bytes": size, "transport": "RDMA"}), MB - 1, MB, 10 * MS
    ),
    "more than a fifth of the calls": Case(
        "small_packets", lambda large: collectives({"size_bytes": MB}, *[{}] * large), 3, 4, 10 * MS
    ),
    "over 4 s of RDMA": Case(
        "retransmission",
        lambda ns: collectives({"transport": "RDMA", "duration_ns": ns}),
        4001 * MS,
        4000 * MS,
        4001 * MS,
    ),
    "a retry": Case("retransmission", lambda retry: collectives({"retry": retry}), 1, 0, 10 * MS),
    "slower under kernels than alone": Case(
        "contention", lambda ns: collectives({}, {"duration_ns": ns, "uncovered_ns": 6 * MS}), 14 * MS, 12 * MS, 4 * MS
    ),
    "slower than an aligned copy": Case("byte_alignment", copies, 3 * MS, 2400 * US, MS),
}
OURS = {stage.removeprefix("check_") for stage in load_graph()["checks"].parts}


def inputs(case, value, lang="en"):
    tables = case.tables(value)
    scope = SCOPE | {"lang": lang} | tables.pop("scope", {})
    return tables | {"check_scope": [scope]}


def findings(run_stage, case, tables):
    """Cost, message, remedy and evidence of each. A check leaves out the columns that it does not need."""
    stage = f"check_{case.check}"
    has = load_graph()[stage].columns
    claimed = "list_sum(list_transform(claims, claim -> claim.cost_ns))::BIGINT" if "claims" in has else "NULL"
    columns = f"{'cost_ns' if 'cost_ns' in has else claimed}, message, remedy, evidence_sql"
    return run_stage(stage, columns=columns, where="NOT is_clean" if "is_clean" in has else "TRUE", **tables)


def test_every_check_has_a_case():
    assert {case.check for case in CASES.values()} == OURS


@pytest.mark.parametrize("name", CASES)
def test_a_check_fires_with_its_cost_and_evidence(run_stage, name):
    case = CASES[name]
    tables = inputs(case, case.fires)
    [(cost_ns, message, remedy, evidence)] = findings(run_stage, case, tables)
    assert cost_ns == case.cost_ns
    assert message.endswith(".") and remedy.endswith(".")
    assert evidence.isprintable()
    graph = load_graph()
    read = re.findall(r"(?:FROM|JOIN) (\w+)", evidence)
    assert all(graph[table].public for table in read)
    assert run_stage("check_scope", columns=f"EXISTS ({evidence})", also=read, **tables) == [(True,)]


@pytest.mark.parametrize("name", CASES)
def test_a_near_miss_does_not_fire(run_stage, name):
    case = CASES[name]
    assert findings(run_stage, case, inputs(case, case.near_miss)) == []


@pytest.mark.parametrize("case", {case.check: case for case in CASES.values()}.values(), ids=lambda case: case.check)
def test_a_check_speaks_chinese(run_stage, case):
    [(_, message, remedy, _)] = findings(run_stage, case, inputs(case, case.fires, "zh"))
    assert message.endswith("。") and remedy.endswith("。")
