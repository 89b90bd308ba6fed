"""The rules of the verdict, on simulated tables."""

import pytest

from support.jobs import EPOCH, MS, TRANSFER, comm_op, in_stages, simulate

SLOW, LATE = 13 * MS, 17_000 * MS


@pytest.mark.parametrize(
    ("job", "verdict", "culprit"),
    [
        ({"ranks": 8, "ahead": {3: 5 * MS}}, "balanced", None),
        ({"ranks": 2, "compute": {0: SLOW}}, "slow_compute", 0),
        ({"steps": 1, "calls": 1, "compute": {3: 20 * MS}}, "slow_compute", 3),
        ({"steps": 2, "compute": {0: SLOW}, "pause": {(1, 1, 0): LATE, (2, 2, 1): LATE}}, "slow_compute", 0),
        ({"idle": {2: 4 * MS}}, "slow_host", 2),
        ({"pause": {(1, step, 0): 50 * MS for step in range(1, 5)}}, "slow_host", 1),
        ({"pause": {(1, 3, 0): 200 * MS}}, "stall", 1),
        ({"steps": 1, "pause": {(1, 1, 2): 200 * MS}}, "stall", 1),
        ({"ranks": 2, "steps": 1, "pause": {(1, 1, 0): LATE}}, "late_start", 1),
        ({"compute": {3: SLOW}, "loaded": [0, 1]}, "not_captured", None),
        ({"compute": {1: SLOW}, "loaded": [0, 1]}, "slow_compute", 1),
        ({"loaded": [0, 1]}, "balanced", None),
        ({"loaded": [2]}, "single_rank", None),
    ],
    ids=str,
)
def test_each_cause_is_told_from_the_others(run_stage, job, verdict, culprit):
    assert run_stage("jobs", columns="verdict, culprit_rank", **simulate(**job)) == [(verdict, culprit)]


def test_start_skew_is_kept_apart_from_the_steady_state(run_stage):
    job = simulate(compute={0: SLOW}, pause={(2, 1, 0): LATE})
    columns = "rank, is_slow, reason, round(start_skew_ns / 1e9), caused_wait_ns > 0, wait_ns < 1e8"
    assert run_stage("stragglers", columns=columns, **job) == [
        (0, True, "slow_compute", None, True, True),
        (1, False, None, None, False, True),
        (2, False, "late_start", 17, False, True),
        (3, False, None, None, False, True),
    ]


def test_ranks_are_compared_within_their_stage(run_stage):
    heavy = {2: 17 * MS, 3: 17 * MS}
    columns = "verdict, culprit_rank, culprit_stage"
    assert run_stage("jobs", columns=columns, **in_stages(simulate(compute=heavy), 4, 2)) == [
        ("stage_imbalance", None, 1)
    ]
    assert run_stage("jobs", columns=columns, **in_stages(simulate(compute=heavy | {3: 21 * MS}), 4, 2)) == [
        ("slow_compute", 3, 1)
    ]


def test_without_metadata_groups_that_only_send_and_receive_are_pipelines(run_stage):
    job = simulate()
    job["comm_ops"] += [comm_op(rank, 99, EPOCH, MS, "batchSendRecv", f"pp{rank % 2}") for rank in range(4)]
    assert run_stage("member_stages", columns="rank, stage", **job) == [(0, 0), (1, 0), (2, 1), (3, 1)]


def test_a_slow_link_is_one_that_is_slow_for_the_same_bytes(run_stage):
    job = simulate()
    # Rank 3 moves few bytes, so its low rate is latency.
    traffic = {0: (10**8, 5 * MS), 1: (10**8, 15 * MS), 2: (10**8, 5 * MS), 3: (10**6, 3 * MS)}
    job["comm_matrix"] = [
        {"capture_id": f"r{rank}", "step_id": step, "group_hash": "1", "transport": "HCCS", "src_rank": rank}
        | {"dst_rank": (rank + 1) % 4, "size_bytes": size, "duration_ns": duration}
        for rank, (size, duration) in traffic.items()
        for step in range(1, 5)
    ]
    assert run_stage("stragglers", columns="rank, reason, cost_ns", where="is_slow", **job) == [
        (1, "slow_link", 40 * MS)
    ]


def test_a_rank_that_computes_more_is_not_slow_if_nobody_waits(run_stage):
    job = simulate(compute={1: SLOW}) | {"comm_ops": []}
    assert run_stage("jobs", columns="verdict", **job) == [("no_shared_calls",)]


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
