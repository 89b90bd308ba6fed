"""Odd data is kept honest, and a capture's text stays text."""

import csv
import json

import pytest

import ascendql
from support.results import edit, quality, read_csv, rows, writable_copy

TOTALS = "SELECT e2e_ns, computing_ns, uncovered_ns, free_ns FROM overall ORDER BY device_id"
LOG, OPERATORS = "device_0/sqlite/soc_log.db", "host/sqlite/ge_info.db"
# The tenth task of the main stream that is a kernel, well after the start of collection.
A_KERNEL = (
    "(SELECT rowid FROM AcsqTask WHERE stream_id = 2 AND task_type = 'AI_CORE' ORDER BY start_time LIMIT 1 OFFSET 11)"
)


@pytest.fixture
def clean(made, analysed):
    return analysed(made())


def analyse(capture, emit="parquet"):
    return ascendql.analyze(capture, capture.parent.with_name("out"), emit=emit).out


def test_metadata_without_data_names_what_is_missing_and_gives_no_verdict(capture, cli, tmp_path):
    for database in capture.rglob("*.db"):
        database.write_bytes(b"")
    done = cli("analyze", capture, "-o", tmp_path / "out")
    assert (done.returncode, "holds no task" in done.stderr) == (0, True)
    assert {"no_device_tasks", "no_host_calls"} <= quality(tmp_path / "out").keys()
    assert rows(tmp_path / "out", TOTALS) == [(None, None, None, None)]
    assert rows(tmp_path / "out", "SELECT DISTINCT status FROM check_status") == [("skipped",)]


def test_a_task_at_time_0_is_set_aside_and_the_span_is_unchanged(capture, clean):
    edit(capture / LOG, f"UPDATE AcsqTask SET task_time = end_time, start_time = 0 WHERE rowid = {A_KERNEL}")
    out = analyse(capture)
    assert quality(out)["tasks_without_time"] == 1
    assert rows(out, "SELECT e2e_ns FROM overall") == rows(clean, "SELECT e2e_ns FROM overall")
    assert rows(out, "SELECT count(*) + 1 FROM tasks") == rows(clean, "SELECT count(*) FROM tasks")


@pytest.mark.parametrize("value", ["9223372036854775807", "1e300"])
def test_a_number_that_would_overflow_is_set_aside_and_counted(capture, clean, value):
    edit(capture / LOG, f"UPDATE AcsqTask SET start_time = {value} WHERE rowid = {A_KERNEL}")
    out = analyse(capture)
    assert (quality(out)["values_out_of_range"], quality(out)["tasks_without_time"]) == (1, 1)
    assert rows(out, "SELECT e2e_ns FROM overall") == rows(clean, "SELECT e2e_ns FROM overall")


def test_a_task_that_covers_later_ones_is_flagged_and_busy_time_stays_within_the_span(capture, clean):
    edit(capture / LOG, f"UPDATE AcsqTask SET task_time = 15000000 WHERE rowid = {A_KERNEL}")
    out = analyse(capture)
    assert (quality(out)["tasks_covering_later_ones"], quality(clean).get("tasks_covering_later_ones")) == (1, None)
    ((span, computing, uncovered, free),) = rows(out, TOTALS)
    assert computing + uncovered + free == span == rows(clean, TOTALS)[0][0]
    assert free >= 0


def test_one_stream_id_on_three_devices_gives_three_totals(run_stage):
    devices = [{"device_id": device} for device in range(3)]
    key = {"stream_id": 2, "task_id": 1}
    found = run_stage(
        "overall",
        "device_id, computing_ns",
        src_devices=devices,
        src_acsq_task=[d | key | {"start_time": 100, "task_time": 10 + d["device_id"]} for d in devices],
        src_task_info=[d | key | {"batch_id": 0, "context_id": 4294967295, "op_name": "Add"} for d in devices],
    )
    assert found == [(0, 10), (1, 11), (2, 12)]


def test_unfamiliar_names_types_and_chips_are_classed_by_their_records(capture, clean):
    edit(capture / "host/sqlite/hccl.db", "UPDATE HCCLTask SET name = 'MatMul_Novel' WHERE name = 'Notify_Record'")
    edit(capture / OPERATORS, "UPDATE TaskInfo SET task_type = '77' WHERE op_type = 'Gelu'")
    for path in capture.rglob("info.json*"):
        path.write_text(path.read_text().replace('"platform_version":"5"', '"platform_version":"99"'))
    out = analyse(capture)
    assert rows(out, TOTALS) == rows(clean, TOTALS)
    assert rows(out, "SELECT chip, chip_id FROM devices") == [(None, 99)]
    assert quality(out).keys() - quality(clean).keys() >= {"unknown_chip", "unknown_task_type", "unknown_comm_task"}


def test_an_event_wait_that_spans_a_collective_is_not_computing(run_stage):
    found = run_stage(
        "overall",
        "computing_ns, communication_ns, uncovered_ns",
        rec_tasks=[
            {"task_uid": 1, "start_ns": 10, "duration": 10, "host_type": "KERNEL_AICORE"},
            {"task_uid": 2, "start_ns": 20, "duration": 100, "host_type": "EVENT_WAIT"},
        ],
        rec_kernels=[{"task_uid": 1, "start_ns": 10, "duration": 10, "name": "Add"}],
        rec_comm_ops=[{"op_uid": 1, "start_ns": 30, "duration": 80, "name": "hcom_allReduce__1_0_1"}],
    )
    assert found == [(10, 80, 80)]


def test_a_kernel_without_tensors_or_a_host_record_keeps_its_time(capture, clean):
    edit(
        capture / OPERATORS, "UPDATE TaskInfo SET input_shapes = NULL, input_data_types = 'N/A' WHERE op_type = 'Gelu'"
    )
    edit(capture / "host/sqlite/runtime.db", "DELETE FROM HostTask WHERE kernel_name LIKE 'Gelu%'")
    out = analyse(capture)
    assert rows(out, TOTALS) == rows(clean, TOTALS)
    unknown = "SELECT DISTINCT input_shapes, input_data_types, connection_id FROM kernels WHERE op_type = 'Gelu'"
    assert rows(out, unknown) == [(None, None, None)]


def test_a_hostile_name_is_exact_in_parquet_and_harmless_elsewhere(capture, cli, tmp_path):
    name = "=cmd|'/c x'!A1,\"\\\r\n</script><img src=x>\x1b[2J'); DROP TABLE kernels; -- ../性能"
    text = name.replace("'", "''")
    edit(capture / OPERATORS, f"UPDATE TaskInfo SET op_name = '{text}', op_type = '{text}' WHERE task_type = 'AI_CPU'")
    edit(capture / "host/sqlite/ge_hash.db", f"UPDATE GeHashInfo SET hash_value = '{text}' || hash_key")
    edit(capture / "host/sqlite/api_event.db", f"UPDATE ApiData SET id = '{text}' WHERE id = 'aclnnGelu'")
    out = tmp_path / "out"
    printed = [cli("analyze", capture, "-o", out, "--emit", "trace,csv,report,msprof-json"), cli("top", out)]
    assert [(done.returncode, "\x1b" in done.stdout + done.stderr) for done in printed] == [(0, False)] * 2
    assert rows(out, "SELECT DISTINCT name FROM kernels WHERE core_type = 'AI_CPU'") == [(name,)]
    for path in out.glob("csv/*/*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            assert {cell for row in csv.reader(file) for cell in row if "cmd" in cell} <= {f"'{name}"}, path
    for path in out.rglob("*.json"):
        json.loads(path.read_bytes())
    assert name in {e["name"] for e in json.loads(next(out.glob("trace/*")).read_bytes())["traceEvents"]}
    assert "<img" not in (out / "report.html").read_text(encoding="utf-8")
    for (evidence,) in rows(out, "SELECT evidence_sql FROM findings"):
        assert rows(out, evidence)


def test_a_nul_in_a_counters_name_is_replaced_in_the_csv_header(made, tmp_path):
    capture = writable_copy(made(form="unified"), tmp_path / "input" / "capture")
    (database,) = capture.rglob("ascend_pytorch_profiler_0.db")
    edit(database, "UPDATE STRING_IDS SET value = CAST(x'6100' AS TEXT) WHERE value = 'aic_mac_ratio'")
    (table,) = analyse(capture, "csv").glob("csv/*/kernel_details.csv")
    assert "a\ufffd" in read_csv(table)[0]
