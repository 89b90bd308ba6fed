"""Inputs whose size once multiplied: deep stacks, a long report, and many devices on one thread."""

import importlib
import json
import tracemalloc

import pytest

import ascendql
from support.needs import ROOT
from support.records import read_records
from support.results import rows


@pytest.fixture
def stacks(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("stacks")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "writer"), [("a.db", "write_database"), ("a.json", "write_trace")])
def test_each_distinct_stack_is_stored_once_and_every_launch_keeps_its_text(stacks, tmp_path, name, writer):
    capture = getattr(stacks, writer)(tmp_path / name, operators=1500, distinct=1200)
    found = read_records(capture, rec_stacks="count(*)", stored_calls="count(DISTINCT stack_id), count(stack_id)")
    assert found == {"rec_stacks": [(1200,)], "stored_calls": [(1200, 1500)]}
    out = ascendql.analyze(capture, tmp_path / "out", emit="parquet").out
    texts = [("\n".join(stacks.stack(operator, 1200)),) for operator in range(1, 1501)]
    assert rows(out, "SELECT call_stack FROM launches ORDER BY task_uid") == texts


def test_a_users_stage_still_reads_the_text_of_a_calls_stack(run_stage):
    calls, texts = [{"call_uid": 1, "stack_id": 7}, {"call_uid": 2}], [{"stack_id": 7, "call_stack": "a.py(1): f"}]
    assert run_stage("rec_calls", "call_uid, call_stack", stored_calls=calls, rec_stacks=texts) == [
        (1, "a.py(1): f"),
        (2, None),
    ]


@pytest.mark.slow
def test_a_long_communication_report_takes_little_more_memory_than_its_text(tmp_path):
    figures = {"Transit Size(MB)": 2.5, "Transit Time(ms)": 0.5, "Size Distribution": {"1.25": [2, 0.5]}}
    entry = {
        "Communication Time Info": {"Start Timestamp(us)": 1.7e15, "Elapse Time(ms)": 1.5},
        "Communication Bandwidth Info": dict.fromkeys(["RDMA", "HCCS", "PCIE", "SDMA", "SIO"], figures),
    }
    report = tmp_path / "ASCEND_PROFILER_OUTPUT" / "communication.json"
    report.parent.mkdir()
    report.write_text(
        json.dumps({"step1": {"collective": {f"hcom_send__1_{n}_1@1": entry for n in range(3000)}}}, indent=4)
    )
    read_records(report.parent, src_report_times="count(*)")
    tracemalloc.start()
    found = read_records(
        report.parent, src_report_times="count(*)", src_report_bandwidths="sum(transit_size), sum(count)"
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == {"src_report_times": [(3000,)], "src_report_bandwidths": [(37500, 30000)]}
    assert peak < 3 * report.stat().st_size


@pytest.mark.parametrize(("devices", "named", "stretches"), [(2, 2 * 12, 0), (3, 12, 10)])
def test_a_thread_that_feeds_many_devices_has_each_operator_count_for_one(run_stage, devices, named, stretches):
    """Beyond "shared_thread_devices", the others get one stretch for each turn that they wait."""
    calls = [
        {"call_uid": n, "level": "acl", "name": "aclnnAdd", "thread_id": 1, "start_ns": 100 * n, "end_ns": 100 * n + 50}
        for n in range(1, 13)
    ]
    launches = [
        {"device_id": n % devices, "task_uid": n, "thread_id": 1, "issue_thread_id": 1, "launch_ns": 100 * n + 20}
        for n in range(1, 13)
    ]
    found = run_stage(
        "host_activities", "count(call_uid), count(*) - count(call_uid)", api_calls=calls, work_launches=launches
    )
    assert found == [(named, stretches)]
