"""Whole runs on generated and real jobs."""

import json

import pytest

from ascendql.demo import generate_job
from support.results import read_csv, rows

MS = 10**6


@pytest.fixture(scope="module")
def troubled(tmp_path_factory, analysed):
    """Eight ranks on two hosts: rank 0 is slow, 5 stalls once, 6 starts late, and the second host's clock is ahead."""
    folder = tmp_path_factory.mktemp("job")
    faults = {"slow_rank": 0, "stall": (5, 3), "late_start": 6, "clock_skew_ns": {4: 5 * MS}}
    generate_job(folder, ranks=8, seed=7, ranks_per_host=4, **faults)
    return analysed(folder, emit="parquet")


def test_each_planted_fault_is_found_on_its_rank(troubled):
    assert rows(troubled, "SELECT rank, is_slow, reason FROM stragglers WHERE reason IS NOT NULL OR is_slow") == [
        (0, True, "slow_compute"),
        (5, False, "stall"),
        (6, False, "late_start"),
    ]
    assert rows(troubled, "SELECT verdict, culprit_rank, hosts, ranks_loaded, ranks_expected FROM jobs") == [
        ("slow_compute", 0, 2, 8, 8)
    ]
    assert rows(troubled, "SELECT count(*) FROM captures JOIN jobs USING (job_id)") == [(8,)]


def test_the_clock_of_the_second_host_is_found_ahead(troubled):
    assert rows(troubled, "SELECT clock_offset_ns FROM stragglers ORDER BY rank") == [(0,)] * 4 + [(5 * MS,)] * 4


def test_every_call_is_matched_and_every_byte_is_on_a_link(troubled):
    assert rows(troubled, "SELECT count(*) FROM comm_waits WHERE is_complete") == rows(
        troubled, "SELECT count(*) FROM comm_ops WHERE NOT is_warmup"
    )
    assert rows(troubled, "SELECT sum(size_bytes) FROM comm_links WHERE NOT is_group_local") == rows(
        troubled, "SELECT sum(size_bytes) FROM comm_matrix"
    )


def test_each_cause_is_one_finding_that_takes_its_waits(troubled):
    checks = "check_id IN ('slow_rank', 'rank_stall', 'late_start', 'peer_wait')"
    found = rows(troubled, f"SELECT rank, check_id, cost_ns, evidence_sql FROM findings WHERE {checks} ORDER BY rank")
    assert [row[:2] for row in found] == [(0, "slow_rank"), (5, "rank_stall"), (6, "late_start")]
    waits = [sum(row[-1] for row in rows(troubled, evidence)) for *_, evidence in found]
    assert waits[1:] == pytest.approx([200 * MS, 17_000 * MS], rel=0.01)
    assert [row[2] for row in found] == [*waits[:2], None]
    assert rows(troubled, "SELECT cost_ns FROM stragglers WHERE reason IS NOT NULL") == [(ns,) for ns in waits]
    assert rows(troubled, "SELECT cost_ns FROM jobs") == [(waits[0],)]


def test_two_devices_without_ranks_are_one_job(made, analysed):
    out = analysed(made("two-devices"))
    assert rows(out, "SELECT verdict, ranks_loaded FROM jobs") == [("balanced", 2)]
    assert rows(out, "SELECT rank, device_id, clock_offset_ns FROM stragglers") == [(None, 0, 0), (None, 1, 0)]


def test_a_heavier_pipeline_stage_is_not_a_slow_rank(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-4ranks-partial", emit="parquet")
    [(verdict, stage, message)] = rows(out, "SELECT verdict, culprit_stage, message FROM jobs")
    assert (verdict, stage) == ("stage_imbalance", 1)
    assert "ranks 2, 3" in message
    assert rows(out, "SELECT stage, reason FROM stragglers") == [(0, None), (0, None), (1, None), (1, None)]
    assert rows(out, "SELECT count(*) FROM comm_waits WHERE is_p2p AND is_complete") == [(12,)]


def test_ranks_that_wait_for_one_that_was_not_captured_are_not_blamed(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2", emit="parquet")
    [(verdict, message)] = rows(out, "SELECT verdict, message FROM jobs")
    assert verdict == "not_captured"
    assert "incomplete: 2 of 8" in message
    assert rows(out, "SELECT reason, caused_wait_ns FROM stragglers") == [(None, 0), (None, 0)]
    assert rows(out, "SELECT size, ranks_loaded, is_complete FROM comm_groups") == [(8, 2, False)]
    assert rows(out, "SELECT src_rank, count(*) FROM comm_links WHERE is_group_local GROUP BY 1 ORDER BY 1") == [
        (0, 6),
        (1, 6),
    ]


@pytest.mark.parametrize("answers", ["pytorch-4ranks-partial/cluster-db", "pytorch-db-level2/cluster"])
def test_step_times_calls_and_links_are_the_vendors(shared, analysed, answers):
    folder = shared / "expected/real" / answers
    out = analysed(shared / "captures/real" / folder.parent.name, emit="parquet")

    # The vendor's bubble is only its receive calls. What it takes out of the stage, it leaves in the bubble.
    theirs = "computing communication_not_overlapped communication free stage+bubble preparing"
    ours = "computing_ns, uncovered_ns, communication_ns, free_ns, stage_ns + bubble_ns, preparing_ns"
    for row in read_csv(folder / "ClusterStepTraceTime.csv"):
        [found] = rows(out, f"SELECT {ours} FROM rank_steps WHERE rank = {row['index']} AND step_id = {row['step']}")
        expected = [sum(float(row[name]) * 1000 for name in names.split("+")) for names in theirs.split()]
        assert found == pytest.approx(expected, abs=1000)

    calls = {
        (int(row["rank_id"]), row["hccl_op_name"]): float(row["elapsed_time"]) * MS
        for row in read_csv(folder / "ClusterCommunicationTime.csv")
        if row["hccl_op_name"] != "Total Op Info"
    }
    found = rows(out, "SELECT rank, name, wait_ns + transmit_ns FROM comm_waits")
    assert {row[:2]: row[2] for row in found} == pytest.approx(calls, abs=10)

    sizes, times = {}, {}
    for row in read_csv(folder / "ClusterCommunicationMatrix.csv"):
        if row["hccl_op_name"] == "Total Op Info":
            link = int(json.loads(row["src_rank"])), int(json.loads(row["dst_rank"])), row["transport_type"]
            sizes[link] = sizes.get(link, 0) + float(row["transit_size"]) * 10**6
            times[link] = times.get(link, 0) + float(row["transit_time"]) * MS
    found = rows(
        out, "SELECT src_rank, dst_rank, transport, size_bytes, duration_ns FROM comm_links WHERE NOT is_group_local"
    )
    assert {row[:3]: row[3] for row in found} == pytest.approx(sizes, abs=1)
    assert {row[:3]: row[4] for row in found} == pytest.approx(times, abs=10)
