"""The two PyTorch exports, read back without the pipeline, against the split databases and the truth."""

import csv
import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from decimal import Decimal
from types import SimpleNamespace

import pytest

from ascendql.demo import generate
from ascendql.demo.pytorch.profiler import group_hash
from ascendql.demo.units import covered, subtract

FORMS = ("sqlite", "unified", "text")


def nanos(micros):
    return int(Decimal(str(micros).strip()) * 1000)


def span_of(event):
    return nanos(event["ts"]), nanos(event["ts"]) + nanos(event["dur"])


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(
    scope="module",
    params=[
        {"scenario": "train", "rank": 1},
        {"scenario": "level0"},
        {"scenario": "bench", "tasks": 1500, "ranks": 8, "rank": 3, "slow_rank": 3, "slow_kind": "host"},
        {"scenario": "train", "seed": 5, "rank": 2, "late_start": 2, "stall": (2, 3), "kernel_scale": 1.35},
    ],
    ids=["train", "level0", "slow-host", "late-and-stalled"],
)
def run(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("forms")
    folders = {form: generate(out / form, form=form, **request.param) for form in FORMS}
    truths = {form: json.loads((out / form / "truth.json").read_text())["devices"][0] for form in FORMS}
    text = folders["text"] / "ASCEND_PROFILER_OUTPUT"
    events = json.loads((text / "trace_view.json").read_text())
    processes = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
    slices = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            slices[processes[event["pid"]]].append(event)
    with closing(sqlite3.connect(next(folders["unified"].glob("*/*.db")))) as database:
        yield SimpleNamespace(
            query=lambda sql: database.execute(sql).fetchall(),
            truths=truths,
            truth=truths["text"],
            text=text,
            events=events,
            slices=slices,
            level0=request.param["scenario"] == "level0",
        )


def test_the_form_does_not_change_the_run(run):
    assert run.truths["unified"] == run.truths["text"]
    assert run.truths["sqlite"].items() <= run.truths["text"].items()


def test_the_database_adds_up_to_the_truth(run):
    kernels = run.query("SELECT startNs, endNs FROM TASK JOIN COMPUTE_TASK_INFO USING (globalTaskId)")
    calls = run.query("SELECT startNs, endNs FROM COMMUNICATION_OP")
    assert covered(kernels) == run.truth["compute_ns"]
    assert covered(calls) == run.truth["communication_ns"]
    assert covered(subtract(calls, kernels)) == run.truth["communication_not_overlapped_ns"]
    assert run.query(
        "SELECT min(startNs), max(endNs) FROM TASK JOIN STRING_IDS ON id = taskType WHERE value NOT LIKE 'PROFILING%'"
    ) == [(run.truth["first_task_start_ns"], run.truth["last_task_end_ns"])]


def test_the_overlap_analysis_adds_up_to_the_truth(run):
    totals = defaultdict(int)
    for event in run.slices["Overlap Analysis"]:
        totals[event["name"]] += nanos(event["dur"])
    assert totals == {
        "Computing": run.truth["compute_ns"],
        "Communication": run.truth["communication_ns"],
        "Communication(Not Overlapped)": run.truth["communication_not_overlapped_ns"],
        "Free": run.truth["free_ns"],
    }


def test_the_csv_lists_the_kernels_and_calls_of_the_database(run):
    listed = [
        (row["Name"], nanos(row["Start Time(us)"]), nanos(row["Duration(us)"]))
        for row in read_csv(run.text / "kernel_details.csv")
    ]
    stored = run.query(
        """SELECT value, startNs, endNs - startNs FROM TASK JOIN (
               SELECT name, globalTaskId FROM COMPUTE_TASK_INFO
               UNION ALL SELECT name, globalTaskId FROM COMMUNICATION_SCHEDULE_TASK_INFO
           ) USING (globalTaskId) JOIN STRING_IDS ON id = name
           UNION ALL SELECT value, startNs, endNs - startNs FROM COMMUNICATION_OP JOIN STRING_IDS ON id = opName"""
    )
    assert len(listed) > 80
    assert sorted(listed) == sorted(stored)


def test_every_kernel_leads_to_the_same_operator_in_both(run):
    stored = run.query(
        """SELECT t.startNs, CAST(p.startNs AS INTEGER) FROM COMPUTE_TASK_INFO JOIN TASK t USING (globalTaskId)
           JOIN CONNECTION_IDS c USING (connectionId) JOIN PYTORCH_API p ON p.connectionId = c.id AND p.type = 50001"""
    )
    drawn = {(e["id"], nanos(e["ts"])) for e in run.events if e.get("cat") == "async_npu" and e["ph"] == "s"}
    assert [(len(stored),)] == run.query("SELECT count(*) FROM COMPUTE_TASK_INFO")
    assert set(stored) <= drawn
    assert all(launched < started for started, launched in stored)


def test_host_slices_nest_on_each_of_three_threads(run):
    threads = defaultdict(list)
    for event in run.slices["Python"] + run.slices["Python GC"] + run.slices["CANN"]:
        threads[event["tid"]].append(span_of(event))
    assert len(threads) == 3
    for spans in threads.values():
        ends = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            while ends and ends[-1] <= start:
                ends.pop()
            assert start < end <= (ends[-1] if ends else end)
            ends.append(end)


def test_every_flow_runs_forward_between_two_ends(run):
    flows = defaultdict(lambda: {"s": [], "f": []})
    for event in run.events:
        if event["ph"] in "sf":
            flows[event["cat"], event["id"]][event["ph"]].append(nanos(event["ts"]))
    assert {category for category, _ in flows} == {"async_npu", "HostToDevice", "async_task_queue", "fwdbwd"}
    assert all(len(ends["s"]) == len(ends["f"]) and max(ends["s"]) < min(ends["f"]) for ends in flows.values())


def test_steps_are_the_same_host_ranges_in_both(run):
    steps = [(step["index"], step["start_ns"], step["end_ns"]) for step in run.truth["host_steps"]]
    drawn = [(e["name"], *span_of(e)) for e in run.slices["Python"] if e["name"].startswith("ProfilerStep#")]
    assert len(steps) == len(run.truth["steps"])
    assert run.query("SELECT * FROM STEP_TIME") == steps
    assert drawn == [(f"ProfilerStep#{index}", start, end) for index, start, end in steps]


def test_memory_peaks_at_the_truth(run):
    listed = max(float(row["Total Allocated(MB)"]) for row in read_csv(run.text / "memory_record.csv")) * 2**20
    assert listed == run.truth["peak_allocated_bytes"]
    assert run.query("SELECT max(totalAllocated) FROM MEMORY_RECORD") == [(listed,)]
    assert run.query("SELECT count(*) FROM OP_MEMORY") == [(len(read_csv(run.text / "operator_memory.csv")),)]


def test_level_0_has_no_details(run):
    assert (run.text / "communication.json").exists() != run.level0
    assert bool(run.slices["CANN"]) != run.level0
    assert bool(run.query("SELECT 1 FROM sqlite_master WHERE name = 'TASK_PMU_INFO'")) != run.level0


def test_the_reports_hold_the_bytes_that_the_database_sent(tmp_path):
    text = generate(tmp_path / "text", form="text") / "ASCEND_PROFILER_OUTPUT"
    with closing(sqlite3.connect(next(generate(tmp_path / "db", form="unified").glob("*/*.db")))) as database:
        sent = dict(
            database.execute(
                """SELECT iif(linkType = 1, 'HCCS', 'RDMA'), sum(size) / 1e6 FROM COMMUNICATION_TASK_INFO
                   WHERE linkType = 1 OR rdmaType = 1 GROUP BY 1"""
            )
        )
    report, matrix = (json.loads((text / f"communication{kind}.json").read_text()) for kind in ("", "_matrix"))
    totals = [step["collective"]["Total Op Info"]["Communication Bandwidth Info"] for step in report.values()]
    links = [
        link
        for step in matrix.values()
        for section in step.values()
        for name, entry in section.items()
        for link in entry.values()
        if "-total@" in name
    ]
    for band in ("HCCS", "RDMA"):
        assert sum(total[band]["Transit Size(MB)"] for total in totals) == pytest.approx(sent[band])
        assert sum(x["Transit Size(MB)"] for x in links if x["Transport Type"] == band) == pytest.approx(sent[band])


def test_a_group_has_the_hash_that_hccl_gives_it():
    assert group_hash("group_name_19") == "3985310405473756128"
