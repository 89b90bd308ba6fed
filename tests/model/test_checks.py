"""The checks on the model, on each side of their thresholds."""

import pytest

from support.checks import MS, calls, diagnose, groups, idle

HEAD = {"block": "head", "phase": "forward", "output_shapes": "10,100"}


def loss(bytes_moved, operator="Exp", **tables):
    both_ways = [
        {"block": "loss", "phase": phase, "bytes_moved": bytes_moved // 2} for phase in ("forward", "backward")
    ]
    return groups(HEAD, *(row | {"operator": operator} for row in both_ways), **tables)


def decoding(share, *others):
    steps = [
        {"step_id": n, "kind": "decode", "replayed_share": s, "duration_ns": MS, "end_ns": 50}
        for n, s in enumerate((share, *others))
    ]
    # The second gap follows the step's last kernel.
    gap = {"kind": "host_wait", "cause": "operator", "step_id": 0}
    gaps = [gap | {"start_ns": 49, "duration_ns": 5 * MS}, gap | {"start_ns": 50, "duration_ns": 3 * MS}]
    return {"steps": steps, "ledger": gaps}


def reducing(*starts, size=65536, role="dp_cp"):
    rows = [
        {
            "kind": "allReduce",
            "size_bytes": size,
            "matched": {"start_ns": at, "step_id": 1, "group_name": "g", "job_id": "j"},
        }
        for at in starts
    ]
    backward = {"step_id": 1, "phase": "backward", "end_ns": 100}
    return calls(*rows, blocks=[backward]) | {"comm_groups": [{"job_id": "j", "group_name": "g", "role": role}]}


SPLIT = [{"name": "tensor_model_parallel_size", "value": "2"}]
SIDES = {
    "unfused_loss_ratio": ("unfused_loss", loss(24_000), loss(23_998)),
    "a fused loss": ("unfused_loss", loss(99_000, settings=SPLIT), loss(99_000, "CrossEntropyLoss")),
    "layout_share": (
        "layout_conversion",
        *(groups({"role": "layout", "total_ns": ns}) for ns in (MS // 2, MS // 2 - 1)),
    ),
    "eager_step_share": ("eager_decode", decoding(0.49), decoding(0.5)),
    "gradient_bytes": ("gradient_overlap", reducing(100), reducing(100, size=65535)),
    "a bucket in time": ("gradient_overlap", reducing(100, 200), reducing(99, 200)),
    "tied embeddings": ("gradient_overlap", reducing(100, role=None), reducing(100, role="embd")),
}


@pytest.fixture(scope="module")
def found():
    captures = {(name, side): pair[side] for name, (_, *pair) in SIDES.items() for side in (0, 1)}
    for tables in captures.values():
        for row in tables.get("comm_groups", ()):
            row["job_id"] = f"job {id(tables)}"
            for wait in tables["comm_waits"]:
                wait["job_id"] = row["job_id"]
    return diagnose(captures | {"some graphs": decoding(0, 1), "no decoding": idle("host_wait", 5 * MS, "operator")})


@pytest.mark.parametrize("name", SIDES)
def test_a_check_fires_on_one_side_only(found, name):
    check = SIDES[name][0]
    assert (check in found[name, 0], check in found[name, 1]) == (True, False)
    assert sum(row["cost_ns"] for row in found[name, 0][check]["evidence"]) == found[name, 0][check]["cost_ns"]


def test_the_gaps_of_eager_decoding_are_not_counted_twice(found):
    eager, replayed = found["eager_step_share", 0], found["eager_step_share", 1]
    assert {check: finding["cost_ns"] for check, finding in eager.items()} == {
        "eager_decode": 5 * MS,
        "host_bound": 3 * MS,
    }
    assert [row["cost_ns"] for row in eager["host_bound"]["evidence"]] == [3 * MS]
    assert replayed["host_bound"]["cost_ns"] == 8 * MS


def test_remedies_fit_the_capture(found):
    assert "--enforce-eager" in found["eager_step_share", 0]["eager_decode"]["remedy"]
    assert "cudagraph_capture_sizes" in found["some graphs"]["eager_decode"]["remedy"]
    assert "tensor parallelism" in found["a fused loss", 0]["unfused_loss"]["remedy"]
    assert "--overlap" not in found["gradient_bytes", 0]["gradient_overlap"]["remedy"]
    assert "data_transfer" not in found["gradient_bytes", 0]


def expert_layers(*times):
    return [
        {"capture_id": f"r{rank}", "step_id": 1, "start_ns": 0, "duration_ns": 10**15, "expert_ns": ns}
        for rank, ns in enumerate(times)
    ]


@pytest.mark.parametrize(
    ("threshold", "own", "last", "expected"),
    [
        ("uneven_experts_share", 1000, 1100, [("r0", "uneven_experts")]),
        ("uneven_experts_share", 1000, 1099, []),
        ("explained_share", 10, 60, [("r0", "uneven_experts")]),
        ("explained_share", 10, 59, []),
    ],
)
def test_a_wait_is_for_experts_if_theirs_explain_it(run_stage, threshold, own, last, expected):
    members = [{"capture_id": f"r{rank}", "member": rank} for rank in (0, 1)]
    call = {"op_uid": 1, "name": "MoeDistributeCombine", "start_ns": 5, "meeting_id": 7, "last_member": 1}
    waits = [call | {"capture_id": f"r{rank}", "wait_ns": ns} for rank, ns in enumerate((100, 0))]
    tables = {"member_stages": members, "call_waits": waits, "layers": expert_layers(own, last), "member_groups": []}
    assert run_stage("model_waits", "capture_id, cause", **tables) == expected, threshold


@pytest.mark.parametrize(
    ("experts", "check"), [(80, "uneven_experts"), (79, "slow_rank")], ids=["expert_excess_share", "below"]
)
def test_a_slow_rank_has_uneven_experts_if_they_make_its_excess(run_stage, experts, check):
    members = [{"capture_id": f"r{rank}", "member": rank, "job_id": "j"} for rank in (0, 1)]
    faults = [{"member": 1, "reason": "slow_compute", "excess_ns": 100}]
    tables = {
        "member_stages": members,
        "rank_faults": faults,
        "step_excess": [],
        "layers": expert_layers(500, 500 + experts),
    }
    assert run_stage("suspects", "verdict, check_id", **tables) == [("slow_compute", check)]
