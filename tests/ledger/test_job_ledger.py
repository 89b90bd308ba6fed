"""Lining up the calls of ranks, and the split of waiting that follows from it."""

import random
import shutil
from itertools import accumulate

import pytest

import ascendql
from support.jobs import EPOCH, MS, comm_op, simulate
from support.results import rows

US = 1000


def pair(ends, other_ends, length=200 * US, **more):
    """Two ranks whose calls end at these instants."""
    job = simulate(ranks=2)
    job["comm_ops"] = [
        comm_op(rank, uid, EPOCH + end - length, length, **more)
        for rank, own in enumerate((ends, other_ends))
        for uid, end in enumerate(own)
    ]
    return job


def iterations(jitter):
    noise = random.Random(1)
    return list(accumulate(2 * MS + noise.randint(0, jitter) for _ in range(16)))


def clock(run_stage, job):
    return run_stage("stragglers", "clock_offset_ns, clock_uncertainty_ns", where="rank = 1", **job)[0]


@pytest.mark.parametrize("ahead", [0, 3 * MS, -1500 * US])
def test_windows_that_open_at_different_iterations_are_lined_up(run_stage, ahead):
    ends = iterations(40 * US)
    assert clock(run_stage, pair(ends[:12], [end + ahead for end in ends[4:]])) == (ahead, 0)


@pytest.mark.parametrize(("ahead", "is_trusted"), [(100 * US, True), (100 * US + 1, False)])
def test_same_clock_ns_decides_between_line_ups_that_fit_alike(run_stage, ahead, is_trusted):
    ends = iterations(0)
    offset, uncertainty = clock(run_stage, pair(ends[:12], [end + ahead for end in ends[4:]]))
    assert (offset == ahead, uncertainty == 0) == (is_trusted, is_trusted)
    assert abs(offset - ahead) <= uncertainty


@pytest.mark.parametrize(("apart", "is_matched"), [(MS, True), (MS + 1, False)])
def test_call_match_ns_is_how_far_two_calls_may_miss_each_other(run_stage, apart, is_matched):
    ends = [50 * MS * n for n in range(1, 8)]
    job = pair(ends, [*ends[:-1], ends[-1] + 200 * US + apart])
    assert run_stage("comm_waits", "is_matched", where="op_uid = 6", **job) == [(is_matched,)] * 2


def test_the_ranks_of_one_call_share_a_meeting(run_stage):
    found = run_stage("comm_waits", "op_uid, meeting_id", **simulate(ranks=2, steps=1))
    assert len(set(found)) == len({meeting for _, meeting in found}) == 3


@pytest.mark.parametrize(("size", "rest"), [(2, "transfer"), (8, "communication"), (None, "communication")])
def test_at_level_0_the_rest_of_a_call_is_transfer_only_if_no_rank_is_missing(run_stage, size, rest):
    job = pair([], [])
    job["comm_ops"] = [comm_op(0, 1, EPOCH, 90, rank_size=size), comm_op(1, 1, EPOCH + 60, 30, rank_size=size)]
    stored = {"capture_id": "r0", "op_uid": 1, "kind": "communication"}
    job["ledger"] = [stored | {"start_ns": EPOCH + at, "end_ns": EPOCH + at + 45, "duration_ns": 45} for at in (0, 45)]
    assert run_stage("job_ledger", "kind, duration_ns", "start_ns", **job) == [("peer_wait", 60), (rest, 30)]


def test_a_capture_that_is_kept_is_split_again_when_its_peers_change(made, tmp_path):
    ranks = [made(ranks=2, rank=rank, slow_rank=1) for rank in (0, 1)]
    tables = [f"FROM {table} WHERE rank = 0 ORDER BY ALL" for table in ("ledger", "overall", "step_overall")]

    def analyse(captures, name):
        out = ascendql.analyze(captures, tmp_path / name, emit="parquet").out
        return [rows(out, table) for table in tables]

    alone = analyse(ranks[0], "out")
    together = analyse(ranks, "out")
    assert together != alone
    assert analyse(ranks[0], "out") == alone
    shutil.rmtree(tmp_path / "out")
    assert analyse(ranks, "out") == together
