"""Jobs of several ranks, and what can be planted in them."""

import json
import sqlite3
from contextlib import closing

import pytest

from ascendql.demo import generate, generate_job

MS = 10**6


def query(folder, sql):
    with closing(sqlite3.connect(next(folder.glob("*/*.db")))) as database:
        return database.execute(sql).fetchall()


def truth(folder):
    return json.loads((folder.parent / "truth.json").read_text())


def figures(job, name):
    return [truth(folder)["devices"][0][name] for folder in job]


def calls(folder):
    return query(folder, "SELECT startNs, endNs FROM COMMUNICATION_OP ORDER BY opId")


@pytest.fixture
def make_job(tmp_path):
    return lambda name="job", ranks=4, **options: generate_job(tmp_path / name, ranks=ranks, form="unified", **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"slow_rank": 0},
        {"slow_rank": 1, "slow_kind": "host"},
        {"slow_rank": 5, "slow_kind": "link", "ranks": 8},
        {"stall": (3, 2)},
        {"late_start": 2},
        {"kernel_scale": 10},
        {"kernel_scale": 0.25},
        {"slow_rank": 1, "slow_kind": "host", "stall": (0, 1), "late_start": 3, "seed": 9},
    ],
    ids=str,
)
def test_collectives_end_together_on_all_ranks(make_job, options):
    job = make_job(**options)
    ends = [[end for _, end in calls(folder)] for folder in job]
    assert len(ends[0]) > 20
    assert all(other == ends[0] for other in ends)
    assert all(json.dumps(truth(job[0])[name]) == json.dumps(value) for name, value in options.items())


def test_slow_kernels_take_35_percent_longer(make_job):
    computing = figures(make_job(slow_rank=2), "compute_ns")
    assert computing[2] / computing[0] == pytest.approx(1.35, abs=0.02)


def test_a_slow_host_leaves_its_device_idle_and_the_others_waiting(make_job):
    job = make_job(slow_rank=2, slow_kind="host")
    computing, free, waiting = (figures(job, f"{name}_ns") for name in ("compute", "free", "communication"))
    assert computing[2] / computing[0] == pytest.approx(1, abs=0.05)
    assert free[2] > 1.5 * free[0]
    assert waiting[2] < 0.5 * waiting[0]


def test_a_slow_link_slows_only_that_ranks_transfers(make_job):
    sql = "SELECT sum(endNs - startNs) FROM TASK JOIN COMMUNICATION_TASK_INFO USING (globalTaskId) WHERE linkType = 1"
    times = [query(folder, sql)[0][0] for folder in make_job(slow_rank=1, slow_kind="link")]
    assert [round(time / times[0]) for time in times] == [1, 3, 1, 1]


def test_a_stall_is_one_garbage_collection_for_which_the_others_wait(make_job):
    job = make_job(stall=(1, 3))
    pauses = [query(folder, "SELECT count(*) FROM GC_RECORD WHERE endNs - startNs >= 200e6")[0][0] for folder in job]
    assert pauses == [0, 1, 0, 0]
    assert [sum(end - start > 190 * MS for start, end in calls(folder)) for folder in job] == [1, 0, 1, 1]
    steps = figures(job, "steps")[0]
    assert [step["index"] for step in steps if step["end_ns"] - step["start_ns"] > 200 * MS] == [3]


def test_a_late_rank_starts_its_profiler_late_and_the_others_wait_once(make_job):
    job = make_job(late_start=1)
    begins = figures(job, "collection_begin_ns")
    assert [round((begin - begins[0]) / 1e9) for begin in begins] == [0, 17, 0, 0]
    assert [round(time / 1e9) for time in figures(job, "communication_ns")] == [17, 0, 17, 17]


def test_a_skewed_clock_moves_all_ranks_of_its_host(make_job):
    job = make_job(ranks_per_host=2, clock_skew_ns={3: 5 * MS})
    ends = [calls(folder)[-1][1] for folder in job]
    assert [end - ends[0] for end in ends] == [0, 0, 5 * MS, 5 * MS]
    hosts = [query(folder, "SELECT * FROM HOST_INFO") for folder in job]
    assert hosts[0] == hosts[1] != hosts[2] == hosts[3]
    assert figures(job, "device") == [0, 1, 0, 1]


def test_a_later_recording_differs_only_in_its_time(make_job):
    first, second = make_job("first", 2)[0], make_job("second", 2, recorded_after_s=3600)[0]
    assert first.name != second.name
    assert [(start + 3600 * 10**9, end + 3600 * 10**9) for start, end in calls(first)] == calls(second)


def test_kernel_scale_stretches_every_kind_of_kernel(make_job):
    base, slower = (figures(make_job(str(scale), 2, kernel_scale=scale), "op_type_ns")[0] for scale in (1, 1.35))
    assert slower["MatMulV2"] / base["MatMulV2"] == pytest.approx(1.35, abs=0.001)
    assert slower["GetNext"] / base["GetNext"] == pytest.approx(1.35, abs=0.001)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "nope"}, "unknown scenario 'nope'"),
        ({"form": "xml"}, "unknown form 'xml'"),
        ({"form": "text", "scenario": "graph"}, "the text form needs one of the scenarios train, level0, bench"),
        ({"ranks": 1}, "at least 2"),
        ({"rank": 4}, "do not fit a job of 4 ranks"),
        ({"slow_rank": 4}, "slow_rank names rank 4"),
        ({"slow_kind": "host"}, "needs a slow_rank"),
        ({"derived": True}, "needs the bench scenario"),
        ({"stall": (0, 5)}, "steps 1 to 4"),
        ({"clock_skew_ns": {0: 1}}, "whole microseconds"),
        ({"clock_skew_ns": {0: MS, 1: MS}, "ranks_per_host": 2}, "two ranks of one host"),
        ({"kernel_scale": 0}, "between 0.25 and 10"),
    ],
    ids=str,
)
def test_bad_options_are_named_and_nothing_is_written(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        generate(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_job_is_refused_whole_if_one_folder_holds_a_capture(tmp_path):
    generate(tmp_path / "rank1", form="text")
    with pytest.raises(ValueError, match="rank1 already holds a capture"):
        generate_job(tmp_path, ranks=2)
    assert not (tmp_path / "rank0").exists()


def test_a_file_is_not_a_place_for_a_capture(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(ValueError, match="a file is in its place"):
        generate_job(tmp_path / "notes", ranks=2)
