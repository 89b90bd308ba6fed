"""`ascendql path` and `ascendql whatif` as a user meets them, and the path in the trace."""

import json
import re
import shutil
import tarfile

import pytest

import ascendql
from ascendql.demo import generate_job
from support.needs import ROOT
from support.results import rows

KERNELS_ONLY = """Device_id,Stream ID,Name,Type,Accelerator Core,Start Time(us),Duration(us)
0,2,MatMul1,MatMulV2,AI_CORE,1736414119000000.000,100.000
0,2,Add1,Add,AI_VECTOR_CORE,1736414119000200.000,10.000
"""


@pytest.fixture(scope="module")
def out(made, analysed):
    return analysed(made())


@pytest.fixture(scope="module")
def kernels_only(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "kernel_details.csv").write_text(KERNELS_ONLY)
    return ascendql.analyze(folder / "kernel_details.csv", folder / "out", emit="parquet").out


def test_whatif_prints_a_range_and_its_reason(cli, kernels_only):
    change = ("whatif", kernels_only, "--kernels", "op_type = 'MatMulV2' -- the long one", "--scale", 0.5)
    (job,) = json.loads(cli(*change, "--format", "json").stdout)
    assert [job[name] for name in ("recorded_ns", "gain_low_ns", "gain_ns", "gain_high_ns")] == [
        210000,
        0,
        50000,
        50000,
    ]
    assert "No launch is recorded" in job["assumptions"][0]
    assert re.search(r"Gain +50.0 µs a step \(23.8%\)\n +Range +0 to 50.0 µs", cli(*change).stdout)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernels": "op_type = = 1"}, "takes a SQL condition on kernels"),
        ({"kernels": "TRUE) OR (TRUE"}, "takes a SQL condition on kernels"),
        ({"kernels": ""}, "takes a SQL condition on kernels"),
        ({"kernels": "optype = 'Add'"}, "op_type"),
        ({"kernels": "op_type = 'Conv2D'"}, "no row of kernels matches"),
        ({"comm": "TRUE"}, "has no rows in comm_ops"),
        ({"host": True}, "ProfilerActivity.CPU"),
        ({}, "say what changes"),
        ({"host": True, "scale": -1}, "--scale is from 0"),
        ({"host": True, "scale": float("nan")}, "--scale is from 0"),
        ({"kernels": "TRUE", "steps": [7]}, "has no step 7"),
    ],
)
def test_a_question_without_an_answer_says_why(kernels_only, options, message):
    with pytest.raises(ascendql.AscendqlError, match=re.escape(message)):
        ascendql.whatif(kernels_only, **{"scale": 0.5} | options)


def test_a_capture_without_work_names_the_profiler_option(shared, analysed):
    with pytest.raises(ascendql.AscendqlError, match="--task-time"):
        ascendql.critical_path(analysed(shared / "captures/real/310b-host-only"))


def test_the_path_of_each_step_is_as_long_as_the_step(cli, out):
    lengths = rows(out, "SELECT step_id, sum(duration_ns) FROM critical_path GROUP BY ALL ORDER BY ALL")
    assert lengths == rows(out, "SELECT step_id, duration_ns FROM steps ORDER BY ALL")
    shown = cli("path", out, "--step", 2).stdout
    assert f"step 2: the critical path is {lengths[1][1] / 1e6:.1f} ms long" in shown
    assert re.search(r"computing +MatMulV3 +rank 0", shown)


def test_a_step_that_was_not_replayed_is_computed_when_asked_for(made, analysed, out):
    sampled = analysed(made(), emit="parquet", set=("replay_all_work=1", "replay_long_step_share=1"))
    ((replayed,),) = rows(sampled, "SELECT DISTINCT step_id FROM critical_path")
    other = 2 if replayed != 2 else 3

    def work(result):
        return [row for row in ascendql.critical_path(result, other) if row["task_uid"] or row["op_uid"]]

    assert [row | {"position": 0} for row in work(sampled)] == [row | {"position": 0} for row in work(out)] != []


def test_a_result_of_format_1_is_replayed(tmp_path):
    with tarfile.open(ROOT / "tests/released/result-format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    (old,) = (file.parent for file in tmp_path.rglob("manifest.json"))
    jobs = ascendql.whatif(old, kernels="TRUE", scale=0.5)
    assert all(0 < job.gain_high_ns < job.recorded_ns / 2 for job in jobs)
    assert sum(row["duration_ns"] for row in ascendql.critical_path(old)) == sum(job.recorded_ns for job in jobs)


def drawn_ns(trace):
    events = json.loads(trace.read_text())["traceEvents"]
    return sum(round(e["dur"] * 1000) for e in events if e.get("cat") == "critical_path" and e["ph"] == "X")


def test_the_trace_has_the_path_of_the_ranks_that_are_loaded_now(cli, tmp_path):
    generate_job(tmp_path / "all", ranks=2, tasks=300, slow_rank=1, true_meetings=True)
    for rank in ("rank0", "rank1"):
        shutil.move(tmp_path / "all" / rank, tmp_path / "job" / rank)
        result = ascendql.analyze(tmp_path / "job", tmp_path / "out", emit="trace")
        stored = rows(result.out, "SELECT capture_id, sum(duration_ns) FROM critical_path GROUP BY ALL")
        assert {trace.stem: drawn_ns(trace) for trace in (result.out / "trace").iterdir()} == dict(stored)
    assert [entry.reused for entry in result.captures] == [True, False]
    cli("trace", result.out, "-o", tmp_path / "cut.json")
    assert drawn_ns(tmp_path / "cut.json") == sum(ns for _, ns in stored)
