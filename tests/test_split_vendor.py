"""Tasks and kernels of every split SQLite capture against the vendor's own answers."""

from collections import Counter
from decimal import Decimal

import pytest

import ascendql
from support.results import quality, read_csv, rows, writable_copy

MADE = ["train", "train-exported", "level0", "graph", "mixed", "two-devices", "cnn-replayed"]
REAL = ["910b-eye", "910b-eye-reparsed", "310b-addcmul", "310b-addcmul-reparsed", "310b-scattermax"]
DERIVED = ["ascend_task.db", "hccl_single_device.db", "ai_core_op_summary.db", "op_counter.db"]


def answers(samples, name, kind):
    path, exported = samples.answers(name) / f"{kind}.csv", f"*/mindstudio_profiler_output/{kind}_*.csv"
    return read_csv(path if path.exists() else next(samples.capture(name).glob(exported)))


def nanos(micros):
    return int(Decimal(micros.strip()) * 1000)


def assert_close(ours, theirs):
    """Rows are equal but for the last value, a duration, which the vendor rounds its own way."""
    assert [row[:-1] for row in sorted(ours)] == [row[:-1] for row in sorted(theirs)]
    assert max(abs(a[-1] - b[-1]) for a, b in zip(sorted(ours), sorted(theirs), strict=True)) <= 1


@pytest.mark.parametrize("name", [f"made/{name}" for name in MADE] + [f"real/{name}" for name in REAL])
def test_kernels_and_tasks_equal_the_vendors(samples, analysed, name):
    out = analysed(samples.capture(name))
    kernels = [
        (row["Op Name"], int(row.get("Block Num") or row["Block Dim"]), nanos(row["Task Duration(us)"]))
        for row in answers(samples, name, "op_summary")
        if row["Task ID"] != "N/A"
    ]
    assert_close(
        rows(out, "SELECT name, coalesce(block_num, 0), duration_ns FROM kernels WHERE NOT is_warmup"), kernels
    )
    tasks = [
        (int(row["Device_id"]), int(row["stream_id"]), int(row["task_id"]), nanos(row["task_time(us)"]))
        for row in answers(samples, name, "task_time")
    ]
    # task_time leaves out FFTS+ groups, and has a mixed kernel once.
    ours = """SELECT device_id, stream_id, task_id, duration_ns FROM tasks WHERE NOT is_warmup
        QUALIFY NOT is_wrapper
            AND coalesce(max(context_id) OVER (PARTITION BY device_id, stream_id, task_id, batch_id), 0) = 0"""
    assert_close(rows(out, ours), tasks)


@pytest.mark.parametrize("name", MADE)
def test_tasks_equal_the_vendors_association(samples, analysed, name):
    capture = samples.capture(f"made/{name}")
    keys = ["device_id", "stream_id", "task_id", "batch_id", "context_id", "model_id", "connection_id"]
    types = ["host_task_type", "device_task_type"]
    stored = answers(samples, f"made/{name}", "ascend_task")
    ran = [row for row in stored if row["start_time"] != "-1"]
    theirs = [
        (
            *(None if row[key] in ("-1", "4294967295") else int(row[key]) for key in keys),
            *(None if row[key] == "UNKNOWN" else row[key] for key in types),
            round(float(row["duration"])),
        )
        for row in ran
    ]
    out = analysed(capture)
    assert Counter(rows(out, f"SELECT {', '.join(keys + types)}, duration_ns FROM tasks")) == Counter(theirs)
    starts = [start for (start,) in rows(out, "SELECT start_ns FROM tasks ORDER BY 1")]
    mono = sorted(round(float(row["start_time"])) for row in ran)
    assert len({wall - time for wall, time in zip(starts, mono, strict=True)}) == 1
    assert quality(out).get("host_tasks_never_ran", 0) == len(stored) - len(ran)


@pytest.mark.parametrize("name", [*REAL[1:], "310b-no-operator-info"])
def test_derived_tasks_equal_the_stored_ones(shared, analysed, tmp_path, name):
    stored = analysed(shared / "captures" / "real" / name)
    capture = writable_copy(shared / "captures" / "real" / name, tmp_path / "capture")
    for database in capture.rglob("*.db"):
        if database.name in DERIVED:
            database.unlink()
    derived = ascendql.analyze(capture, tmp_path / "out", emit="parquet").out
    assert [rows(out, "SELECT tasks_source FROM devices") for out in (stored, derived)] == [
        [("stored",)],
        [("derived",)],
    ]
    for table in ("tasks", "kernels"):
        query = f"SELECT * EXCLUDE (capture_id) FROM {table} ORDER BY task_uid"
        assert rows(derived, query) == rows(stored, query)


def test_an_instant_is_right_to_the_nanosecond_after_200_days_of_uptime(shared, analysed):
    out = analysed(shared / "captures/real/910b-eye")
    assert rows(out, "SELECT start_ns, duration_ns FROM kernels") == [(1743510231043199334, 218460)]


@pytest.mark.parametrize(
    ("name", "code", "tasks"),
    [("310b-host-only", "no_device_tasks", 0), ("310b-no-operator-info", "no_operator_info", 4)],
)
def test_a_partial_capture_gives_what_it_holds(shared, analysed, name, code, tasks):
    out = analysed(shared / "captures" / "real" / name)
    assert code in quality(out)
    assert rows(out, "SELECT (SELECT count(*) FROM tasks), count(*) > 0 FROM api_calls") == [(tasks, True)]
