"""The rules of the verdict, on simulated tables."""

import pytest

from support.jobs import EPOCH, MS, TRANSFER, comm_op, in_stages, one_after_another, simulate

SLOW, LATE = 13 * MS, 17_000 * MS


def exact(**job):
    return simulate(jitter=0, **job)


def everyone(ms):
    return dict.fromkeys(range(4), int(ms * MS))


def slower(ms, *ranks):
    return dict.fromkeys(ranks, int(ms * MS))


def paused(*ms_by_step, steps=4, calls=3):
    """Rank 1 pauses before the last call of steps 2, 3 and so on."""
    pause = {(1, step, calls - 1): int(ms * MS) for step, ms in enumerate(ms_by_step, 2)}
    return exact(steps=steps, calls=calls, pause=pause)


def links(ms, size=10**8, usual_ms=5):
    """Each rank sends to the next. The link of rank 1 is as given."""
    link = {"group_hash": "1", "transport": "HCCS", "size_bytes": 10**8, "duration_ns": usual_ms * MS}
    odd = {"size_bytes": size, "duration_ns": int(ms * MS)}
    matrix = [
        link
        | {"capture_id": f"r{rank}", "step_id": step, "src_rank": rank, "dst_rank": (rank + 1) % 4}
        | (odd if rank == 1 else {})
        for rank in range(4)
        for step in range(1, 5)
    ]
    return exact() | {"comm_matrix": matrix}


def awaiting(calls_for_3, first_rank=0, listed=None, other_ns=MS):
    """Two ranks wait in 20 calls: in so many for place 3 of their group, and in the others for place 2."""
    job = exact(calls=5, compute={3: SLOW}, loaded=[0, 1])
    for op in job["comm_ops"]:
        task = {"capture_id": op["capture_id"], "op_uid": op["op_uid"], "name": "Notify_Wait", "src_rank": op["rank"]}
        last = 3 if op["op_uid"] < 5 + calls_for_3 else 2
        job["comm_tasks"] += [
            task | {"dst_rank": peer, "duration_ns": 3 * MS if peer == last else other_ns} for peer in (2, 3)
        ]
    for device in job["devices"]:
        group = {"capture_id": device["capture_id"], "group_hash": "1"}
        job["comm_matrix"].append(group | {"src_rank": device["rank"], "dst_rank": device["rank"]})
        job["group_members"] += [
            group | {"local_rank": at, "global_rank": rank} for at, rank in enumerate(listed or ())
        ]
        device["rank"] = listed[device["rank"]] if listed else device["rank"] + first_rank
    return job


BALANCED = ("balanced", None)
# For each threshold: a job, a value that reaches the threshold with its verdict, and one that just misses it.
EDGES = {
    "slow_compute_share": (lambda ms: exact(compute=slower(ms, 1)), 10.5, ("slow_compute", 1), 10.49, BALANCED),
    "slow_compute_step_share": (
        lambda ms: exact(compute=slower(ms, 1), idle=everyone(40)),
        11.04,
        ("slow_compute", 1),
        11.02,
        BALANCED,
    ),
    "slow_host_step_share": (lambda ms: exact(idle=slower(ms, 1)), 1.61, ("slow_host", 1), 1.6, BALANCED),
    "slow_steps_share": (lambda of: paused(*[2] * of[0], steps=of[1]), (2, 3), ("slow_host", 1), (7, 11), BALANCED),
    "slow_waited_share": (
        lambda ms: exact(compute=slower(12, 1), idle=everyone(2) | slower(ms, 1)),
        0.5,
        ("slow_compute", 1),
        0.49,
        BALANCED,
    ),
    "slow_link_ratio": (links, 7.5, ("slow_link", 1), 7.49, BALANCED),
    "slow_link_bytes_share": (lambda size: links(15, size), 50_000_000, ("slow_link", 1), 49_000_000, BALANCED),
    "slow_link_step_share": (lambda ms: links(ms, usual_ms=1), 1.7, ("slow_link", 1), 1.68, BALANCED),
    "stall_ns": (lambda ms: paused(ms, calls=1), 5, ("stall", 1), 4.99, BALANCED),
    "stall_step_share": (paused, 6.91, ("stall", 1), 6.89, BALANCED),
    "stall_ratio": (lambda ms: paused(4, 4, ms, steps=5), 12, ("stall", 1), 11.99, BALANCED),
    "explained_share": (
        lambda ms: exact(compute=slower(ms, 3), loaded=[0, 1], transfer=5 * MS),
        15.01,
        ("not_captured", None),
        14.99,
        BALANCED,
    ),
    "stage_imbalance_share": (
        lambda ms: in_stages(exact(compute=slower(ms, 2, 3)), 4, 2),
        11.12,
        ("stage_imbalance", None),
        11.1,
        BALANCED,
    ),
    "stage_imbalance_step_share": (
        lambda ms: in_stages(exact(compute=slower(ms, 2, 3), idle=everyone(40)), 4, 2),
        12.67,
        ("stage_imbalance", None),
        12.65,
        BALANCED,
    ),
    "missing_rank_share": (
        lambda ms: exact(compute=slower(ms, 3), loaded=[0, 1]),
        12.04,
        ("not_captured", None),
        12.02,
        BALANCED,
    ),
    "missing_lead_share": (
        lambda ns: awaiting(20, other_ns=ns),
        2_699_000,
        ("not_captured", 3),
        2_701_000,
        ("not_captured", None),
    ),
    "missing_peer_share": (awaiting, 12, ("not_captured", 3), 11, ("not_captured", None)),
}
JOBS = {
    "skewed clocks": (simulate(ranks=8, ahead={3: 5 * MS}), BALANCED),
    "the first of two": (simulate(ranks=2, compute={0: SLOW}), ("slow_compute", 0)),
    "a single call": (simulate(steps=1, calls=1, compute={3: 20 * MS}), ("slow_compute", 3)),
    "slow beside long waits": (
        simulate(steps=2, compute={0: SLOW}, pause={(1, 1, 0): LATE, (2, 2, 1): LATE}),
        ("slow_compute", 0),
    ),
    "a slow host": (simulate(idle={2: 4 * MS}), ("slow_host", 2)),
    "a pause in every step": (simulate(pause={(1, step, 0): 50 * MS for step in range(1, 5)}), ("slow_host", 1)),
    "one pause": (simulate(pause={(1, 3, 0): 200 * MS}), ("stall", 1)),
    "one pause in a lone step": (simulate(steps=1, pause={(1, 1, 2): 200 * MS}), ("stall", 1)),
    "a late start": (simulate(ranks=2, steps=1, pause={(1, 1, 0): LATE}), ("late_start", 1)),
    "the slow rank is absent": (simulate(compute={3: SLOW}, loaded=[0, 1]), ("not_captured", None)),
    "an absent rank in a range": (awaiting(20, first_rank=8), ("not_captured", 11)),
    "an absent rank in a list": (awaiting(20, listed=[1, 5, 9, 13]), ("not_captured", 13)),
    "the slow rank is loaded": (simulate(compute={1: SLOW}, loaded=[0, 1]), ("slow_compute", 1)),
    "half a balanced job": (simulate(loaded=[0, 1]), BALANCED),
    "one rank": (simulate(loaded=[2]), ("single_rank", None)),
    "a heavy stage": (in_stages(simulate(compute=slower(17, 2, 3)), 4, 2), ("stage_imbalance", None)),
    "a slow rank in a heavy stage": (in_stages(simulate(compute={2: 17 * MS, 3: 21 * MS}), 4, 2), ("slow_compute", 3)),
    "no calls": (simulate(compute={1: SLOW}) | {"comm_ops": [], "ledger": []}, ("no_shared_calls", None)),
}
for name, (build, reaches, verdict, misses, other) in EDGES.items():
    JOBS |= {f"{name} reached": (build(reaches), verdict), f"{name} missed": (build(misses), other)}


@pytest.fixture(scope="module")
def verdicts(run_stage):
    tables = one_after_another(job for job, _ in JOBS.values())
    found = run_stage("jobs", columns="verdict, culprit_rank, cost_ns, message", order="start_ns", **tables)
    return dict(zip(JOBS, found, strict=True))


@pytest.mark.parametrize("name", JOBS)
def test_each_cause_is_told_from_the_others(verdicts, name):
    assert verdicts[name][:2] == JOBS[name][1]


def test_the_cost_is_the_longest_wait_or_what_slow_links_lose(verdicts):
    costs = {"slow_compute_share": 12 * MS // 2, "stall_ns": 5 * MS, "slow_link_ratio": 10 * MS}
    assert {name: verdicts[f"{name} reached"][2] for name in costs} == costs
    assert verdicts["stall_ns reached"][3].startswith(
        "Rank 1 stalled for 5.0 ms, longest in step 2. It is not slow throughout. Rank 0 waits longest for it: 5.0 ms."
    )


@pytest.mark.parametrize(("passed_on_ms", "causes"), [(6, [(2, "slow_rank")]), (6.1, [])])
def test_a_wait_for_a_rank_that_the_culprit_held_up_is_the_culprits_too(run_stage, passed_on_ms, causes):
    job = exact(ranks=3, steps=1, calls=1, compute={0: SLOW})
    # Rank 1 waits 3 ms for rank 0 in one group. Then rank 2 waits for rank 1 in another.
    job["comm_ops"] = [op | {"rank_size": 2} for op in job["comm_ops"] if op["rank"] < 2]
    for rank, ns in ((1, 4 * MS), (2, int((4 + passed_on_ms) * MS))):
        job["comm_ops"].append(comm_op(rank, 9, EPOCH + 50 * MS - ns, ns, group="2", step_id=1, rank_size=2))
    given = [
        {"job_id": job_id, "cause_id": 1, "verdict": "slow_compute", "check_id": "slow_rank", "members": [1]}
        for (job_id,) in run_stage("job_devices", columns="DISTINCT job_id", **job)
    ]
    assert run_stage("wait_causes", columns="rank, cause", suspects=given, **job) == [(1, "slow_rank"), *causes]


def test_start_skew_is_kept_apart_from_the_steady_state(run_stage):
    job = simulate(compute={0: SLOW}, pause={(2, 1, 0): LATE})
    columns = "rank, is_slow, reason, round(start_skew_ns / 1e9), caused_wait_ns > 0, wait_ns < 1e8"
    assert run_stage("stragglers", columns=columns, **job) == [
        (0, True, "slow_compute", None, True, True),
        (1, False, None, None, False, True),
        (2, False, "late_start", 17, False, True),
        (3, False, None, None, False, True),
    ]


def test_without_metadata_groups_that_only_send_and_receive_are_pipelines(run_stage):
    job = simulate()
    job["comm_ops"] += [comm_op(rank, 99, EPOCH, MS, "batchSendRecv", f"pp{rank % 2}") for rank in range(4)]
    assert run_stage("member_stages", columns="rank, stage", **job) == [(0, 0), (1, 0), (2, 1), (3, 1)]


def test_the_verdict_is_worded_in_the_language_of_the_run(run_stage):
    [(message,)] = run_stage("jobs", columns="message", params=[{"lang": "zh"}], **simulate(compute={1: SLOW}))
    assert message.startswith("Rank 1 拖慢了整个作业")


def test_waits_are_measured_against_the_shortest_duration(run_stage):
    job = simulate(compute={1: SLOW}, ahead={2: 5 * MS})
    expected = [(op["rank"], op["op_uid"], op["own_wait_ns"], TRANSFER, 1) for op in job["comm_ops"]]
    assert run_stage("comm_waits", columns="rank, op_uid, wait_ns, transmit_ns, last_rank", **job) == sorted(expected)


def test_a_send_meets_the_receive_of_its_partner(run_stage):
    job = simulate(ranks=3, steps=1, calls=1)
    calls = [(0, 1, "send", 9), (1, 0, "receive", 2), (1, 2, "send", 3), (2, 1, "receive", 7), (2, 0, "send", 4)]
    for uid, (rank, partner, kind, length) in enumerate(calls, 100):
        end = EPOCH + (50 + 20 * (rank + partner)) * MS
        job["comm_ops"].append(comm_op(rank, uid, end - length * MS, length * MS, kind, rank_size=3))
        job["comm_tasks"].append({"capture_id": f"r{rank}", "op_uid": uid, "src_rank": rank, "dst_rank": partner})
    assert run_stage("comm_waits", columns="op_uid, wait_ns, last_rank", where="is_p2p", **job) == [
        (100, 7 * MS, 1),
        (101, 0, 1),
        (102, 0, 1),
        (103, 4 * MS, 1),
        (104, None, None),
    ]


def test_a_rank_that_missed_the_first_calls_is_lined_up_by_their_ends(run_stage):
    job = simulate(compute={1: SLOW}, ahead={3: 2_000 * MS})
    job["comm_ops"] = [op for op in job["comm_ops"] if op["rank"] != 3 or op["step_id"] > 1]
    expected = [(op["op_uid"], op["own_wait_ns"]) for op in job["comm_ops"] if op["rank"] == 3]
    assert run_stage("comm_waits", columns="op_uid, wait_ns", where="rank = 3 AND is_matched", **job) == expected


def test_calls_after_a_lost_record_are_unmatched_and_not_mismatched(run_stage):
    job = simulate(compute={1: SLOW})
    job["comm_ops"] = [op for op in job["comm_ops"] if (op["rank"], op["op_uid"]) != (3, 12)]
    assert run_stage("comm_waits", columns="op_uid", where="NOT is_matched", **job) == [(13,), (14,)]


def test_clock_offsets_follow_a_chain_of_groups(run_stage):
    job, ahead = simulate(), [0, 5 * MS, -3 * MS]
    job["comm_ops"] = [
        comm_op(rank, 10 * group + call, EPOCH + call * 10 * MS + ahead[rank] + jitter * rank, MS, group=str(group))
        for group in (0, 1)
        for rank in (group, group + 1)
        for call, jitter in enumerate((0, 700, -300))
    ]
    assert run_stage("stragglers", columns="rank, clock_offset_ns, clock_uncertainty_ns", **job) == [
        (0, 0, 0),
        (1, 5 * MS, 700),
        (2, -3 * MS, 1400),
        (3, None, None),
    ]
