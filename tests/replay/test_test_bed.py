"""The generator's true meetings and its knobs, on which the tests of predictions rest."""

import json
import sqlite3
from contextlib import closing

import pytest

from ascendql.demo import generate, generate_job
from ascendql.demo.meetings import Meetings


def truth(capture):
    return json.loads((capture.parent / "truth.json").read_text())["devices"][0]


def last_step_ns(capture):
    step = truth(capture)["steps"][-1]
    return step["end_ns"] - step["start_ns"]


def calls(capture):
    """The kind, start and end of each call."""
    (file,) = capture.glob("device_*/sqlite/hccl_single_device.db")
    query = "SELECT op_type, min(timestamp), max(timestamp + duration) FROM HCCLTaskSingleDevice GROUP BY op_name"
    with closing(sqlite3.connect(file)) as database:
        return database.execute(query + " ORDER BY 2").fetchall()


def test_no_unrecorded_rank_sets_the_pace(made):
    """Ranks that are all 1% faster gain 1% of their kernels. A pace of 2% above nominal would leave them nothing."""
    usual = made("bench", tasks=400, ranks=2, true_meetings=True)
    faster = made("bench", tasks=400, ranks=2, true_meetings=True, rank_scale=Frozen({0: 0.99, 1: 0.99}))
    kernel_ns = truth(usual)["compute_ns"] / len(truth(usual)["steps"])
    assert last_step_ns(usual) - last_step_ns(faster) == pytest.approx(0.01 * kernel_ns, rel=0.2)


@pytest.mark.parametrize(("true_meetings", "waits"), [(True, False), (False, True)])
def test_a_send_waits_only_for_its_receiver(tmp_path, true_meetings, waits):
    job = generate_job(tmp_path, "bench", ranks=4, tasks=400, slow_rank=1, derived=True, true_meetings=true_meetings)
    longest_ns = max(end - start for kind, start, end in calls(job[2]) if kind == "hcom_send_")
    assert (longest_ns > 500_000) == waits


def test_one_rank_alone_is_the_same_as_in_its_job(tmp_path):
    options = {"ranks": 3, "tasks": 300, "true_meetings": True, "slow_rank": 2}
    assert truth(generate(tmp_path / "one", rank=1, **options)) == truth(generate_job(tmp_path / "all", **options)[1])


@pytest.mark.parametrize("scale", [0.5, 2])
@pytest.mark.parametrize(
    ("knob", "key", "total"),
    [
        ("op_scale", "MatMulV3", "compute_ns"),
        ("rank_scale", 0, "compute_ns"),
        ("host_scale", None, "free_ns"),
        ("link_scale", "HCCS", "communication_ns"),
        ("link_scale", "ROCE", "communication_ns"),
        ("message_scale", None, "communication_ns"),
    ],
)
def test_a_knob_moves_its_own_time_either_way(made, knob, key, total, scale):
    usual = truth(made("bench", tasks=400, true_meetings=True))
    changed = truth(
        made("bench", tasks=400, true_meetings=True, **{knob: scale if key is None else Frozen({key: scale})})
    )
    assert (changed[total] / usual[total] - 1) / (scale - 1) > 0.05
    assert (changed["op_type_ns"]["MatMulV3"] == usual["op_type_ns"]["MatMulV3"]) == (total != "compute_ns")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--op-scale", "Conv2D=2"], "op_scale names 'Conv2D', but the job runs Add,"),
        (["--rank-scale", "first=2"], "--rank-scale takes a rank and a factor"),
        (["--link-scale", "NVLINK=2"], "unknown link 'NVLINK'"),
        (["--host-scale", "0"], "host_scale must lie between"),
    ],
)
def test_a_bad_knob_is_named(cli, tmp_path, flags, message):
    done = cli("demo", tmp_path / "job", *flags)
    assert done.returncode
    assert message in done.stderr
    assert not (tmp_path / "job").exists()


def test_ranks_that_wait_for_each_other_in_a_circle_do_not_hang():
    meetings = Meetings()
    with pytest.raises(ValueError, match="never enters"):
        meetings.rehearse(2, lambda rank: meetings.last_arrival(f"group {rank}", 2, rank, 0))


class Frozen(dict):
    """A dictionary that `made` can remember."""

    def __hash__(self):
        return hash(tuple(self.items()))
