"""The unified database across the versions of its schema, and when it is broken."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import ascendql
from ascendql.capture.find import find_captures
from ascendql.capture.model import files_fingerprint
from ascendql.errors import CaptureError
from ascendql.result.manifest import read_manifest
from support.records import read_records
from support.results import edit, rows, writable_copy

RECORDS = {
    "rec_kernels": "task_uid, name, start_ns, duration, block_num, mix_block_num",
    "rec_comm_ops": "op_uid, device_id, name, group_hash, start_ns",
    "rec_comm_tasks": "position, op_uid, name",
    "src_capture": "rank, host",
}
OLDER = """ALTER TABLE COMMUNICATION_OP DROP COLUMN deviceId; ALTER TABLE COMMUNICATION_OP DROP COLUMN relay;
    ALTER TABLE COMMUNICATION_TASK_INFO DROP COLUMN isMaster; ALTER TABLE COMPUTE_TASK_INFO DROP COLUMN opState;
    ALTER TABLE COMPUTE_TASK_INFO RENAME blockDim TO block_dim; DROP TABLE META_DATA; DROP TABLE ENUM_HCCL_LINK_TYPE"""
NEWER = """ALTER TABLE COMPUTE_TASK_INFO RENAME blockDim TO blockNum;
    ALTER TABLE COMPUTE_TASK_INFO ADD blockDim DEFAULT 7;
    ALTER TABLE COMPUTE_TASK_INFO RENAME mixBlockDim TO mixBlockNum; ALTER TABLE TASK ADD depth INTEGER;
    CREATE TABLE OVERLAP_ANALYSIS (id, deviceId, startNs, endNs, type); PRAGMA journal_mode = WAL"""


@pytest.fixture
def export(made, tmp_path):
    return writable_copy(made(form="unified"), tmp_path / "rank0_ascend_pt")


def database_of(export):
    return export / "ASCEND_PROFILER_OUTPUT" / "ascend_pytorch_profiler_0.db"


@pytest.mark.parametrize("drift", [OLDER, NEWER], ids=["older", "newer"])
def test_a_renamed_lone_database_of_another_schema_gives_the_same_records(export, tmp_path, drift):
    clean = read_records(export, **RECORDS)
    lone = database_of(export).rename(tmp_path / "it's [1] 100%.bin")
    edit(lone, drift)
    assert read_records(lone, **RECORDS) == clean


def test_a_database_holds_the_jobs_metadata_too(export):
    (export / "profiler_metadata.json").unlink()
    found = read_records(export, rec_groups="DISTINCT role", rec_settings="scope, name, value")
    assert found["rec_groups"] == [("default_group",), ("dp",)]
    assert ("parallelism", "sequence_parallel", "false") in found["rec_settings"]


def test_a_broken_capture_fails_alone_and_names_its_file(made, export, tmp_path):
    database_of(export).write_bytes(b"garbage" * 1000)
    cut = writable_copy(made(form="text"), tmp_path / "rank1_ascend_pt")
    for name in ("trace_view.json", "kernel_details.csv"):
        (cut / "ASCEND_PROFILER_OUTPUT" / name).write_text("")
    bare = tmp_path / "rank2_ascend_pt"
    bare.mkdir()
    (bare / "profiler_info_2.json").write_text("{}")
    with pytest.raises(CaptureError) as raised:
        ascendql.analyze(tmp_path, tmp_path / "out")
    for part in (
        f"{database_of(export)} cannot be read",
        "trace_view.json is not a trace",
        f"{bare} has metadata but no",
    ):
        assert part in str(raised.value)


def test_a_broken_report_costs_only_its_own_data(export):
    (export / "ASCEND_PROFILER_OUTPUT" / "analysis.db").write_bytes(b"garbage" * 1000)
    found = read_records(export, rec_kernels="count(*) > 100", src_notes="code, contains(message, 'analysis.db')")
    assert found == {"rec_kernels": [(True,)], "src_notes": [("file_unreadable", True)]}


@pytest.mark.parametrize("damage", [lambda content: b"garbage" * 1000, lambda content: content[:5000]])
def test_a_broken_side_database_is_named_and_makes_the_capture_partial(export, cli, tmp_path, damage):
    reports, out = export / "ASCEND_PROFILER_OUTPUT" / "analysis.db", tmp_path / "out"
    edit(reports, "CREATE TABLE StepTraceTime (step); INSERT INTO StepTraceTime VALUES (1)")
    reports.write_bytes(damage(reports.read_bytes()))
    done = cli("analyze", export, "-o", out, "--emit", "parquet")
    assert (done.returncode, f"error: {reports} cannot be read" in done.stderr) == (3, True)
    assert [entry.status for entry in read_manifest(out).captures] == ["partial"]
    assert rows(out, "SELECT count(*) > 100 FROM kernels") == [(True,)]
    for path in set(reports.parent.iterdir()) - {reports}:
        path.unlink()
    with pytest.raises(CaptureError, match=r"analysis\.db cannot be read"):
        ascendql.analyze(export, out)


def test_of_several_prof_folders_the_unused_one_is_named(export):
    for name in ("PROF_0", "PROF_z"):
        (export / name / "host/sqlite").mkdir(parents=True)
    notes = read_records(export, src_notes="code, message")["src_notes"]
    assert [code for code, message in notes if "PROF_0 " in message] == ["prof_folder_unused"]
    assert [code for code, message in notes if "PROF_z" in message] == []


def test_replays_of_one_task_get_their_own_counters_and_their_own_call(run_stage):
    tables = {
        "src_db_strings": [{"id": 1, "value": "aic_total_time"}, {"id": 2, "value": "aic_mac_ratio"}],
        "src_db_tasks": [{"global_task_id": 9, "start_ns": start, "end_ns": start + 5} for start in (110, 10)],
    }
    readings = [{"global_task_id": 9, "name": name, "value": value} for name, value in ((1, 3000), (1, 4000), (2, 0.5))]
    counters = run_stage("unified_counters", "task_uid, counters", src_db_counters=readings, **tables)
    assert counters == [(1, [3.0, 0.5]), (2, [4.0, None])]
    tables["src_db_comm_ops"] = [
        {"op_id": 7, "start_ns": 12, "end_ns": 20},
        {"op_id": 8, "start_ns": 110, "end_ns": 120},
    ]
    tables["src_db_comm_tasks"] = [{"global_task_id": 9, "op_id": op_id} for op_id in (8, 7)]
    assert run_stage("unified_comm_tasks", "start_ns, op_uid", **tables) == [(10, 1), (110, 2)]


def test_a_groups_hash_is_the_one_in_the_reports(run_stage):
    groups = [{"group_name": "group_name_19", "global_ranks": [0, 2]}]
    found = run_stage("rec_groups", "group_hash, local_rank, global_rank", src_groups=groups)
    assert found == [("3985310405473756128", 0, 0), ("3985310405473756128", 1, 2)]


def test_without_a_framework_the_graph_engines_events_are_paired_into_allocations(run_stage):
    events = [(2, 5), (1, 10), (2, 20), (1, 30)]
    found = run_stage(
        "unified_allocations",
        "start_ns, end_ns",
        src_db_strings=[{"id": 1, "value": "allocate"}, {"id": 2, "value": "release"}],
        src_db_graph_memory=[{"address": 64, "type": kind, "time_ns": time} for kind, time in events],
    )
    assert found == [(10, 20), (30, None), (None, 5)]


def test_the_first_environment_in_a_database_is_the_parsers_and_a_second_the_jobs(export):
    (export / "profiler_metadata.json").unlink()
    add_row = """INSERT INTO META_DATA VALUES ('ENV_VARIABLES', '{{"WHO": "{}"}}')"""
    edit(database_of(export), f"DELETE FROM META_DATA; {add_row.format('parser')}")
    assert ("parser_environment", "parser") in read_records(export, rec_settings="scope, value")["rec_settings"]
    edit(database_of(export), add_row.format("job"))
    found = read_records(export, rec_settings="scope, value")["rec_settings"]
    assert [row for row in found if row[0] != "profiler"] == [("environment", "job")]


def test_mindspores_report_is_read_under_its_own_name(export):
    (name,) = read_records(export, rec_comm_ops="min(name)")["rec_comm_ops"][0]
    edit(
        database_of(export).with_name("communication_analyzer.db"),
        f"""CREATE TABLE CommAnalyzerTime (hccl_op_name, group_name, start_timestamp, elapse_time, wait_time);
        INSERT INTO CommAnalyzerTime VALUES ('{name}', '7', 1e15, 2.5, 1.5);
        CREATE TABLE CommAnalyzerMatrix (hccl_op_name, group_name, src_rank, dst_rank, transport_type, transit_size);
        INSERT INTO CommAnalyzerMatrix VALUES ('hcom_allReduce__7_0_1', '7', '0', '1', 'HCCS', 2.0),
            ('hcom_allReduce__7_1_1', '7', '0', '1', 'HCCS', 3.0), ('Total Op Info', '7', '0', '1', 'HCCS', 5.0)""",
    )
    found = read_records(export, rec_comm_times="elapse_ns, wait_ns", rec_comm_matrix="kind, size_bytes")
    assert found == {"rec_comm_times": [(2_500_000, 1_500_000)], "rec_comm_matrix": [("allreduce", 5_000_000)]}


def test_pages_that_were_never_committed_are_not_read(export, tmp_path):
    clean, copy = read_records(export, **RECORDS), tmp_path / "copied"
    with closing(sqlite3.connect(database_of(export), isolation_level=None)) as writer:
        # A small cache makes SQLite write pages to the file before the commit.
        writer.executescript(
            "PRAGMA cache_size = 1; BEGIN; DELETE FROM TASK WHERE rowid % 2; UPDATE CANN_API SET name = 0"
        )
        shutil.copytree(export, copy)
    assert read_records(copy, **RECORDS, src_notes="code") == clean | {"src_notes": [("write_interrupted",)]}
    next(copy.rglob("*-journal")).unlink()
    assert read_records(copy, **RECORDS) != clean


def test_a_lone_database_has_changed_when_only_its_log_grew(export, tmp_path):
    lone = database_of(export).rename(tmp_path / "lone.db")
    with closing(sqlite3.connect(lone, isolation_level=None)) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; DELETE FROM GC_RECORD")
        before = files_fingerprint(find_captures([lone])[0].files)
        writer.execute("DELETE FROM TASK")
        assert files_fingerprint(find_captures([lone])[0].files) != before


def test_a_database_is_read_where_sqlite_is_in_defensive_mode(export, monkeypatch):
    """Apple's SQLite is. Python before 3.12 cannot switch the mode on, so this refuses what it refuses."""

    def authorize(action, name, value, *_):
        is_unsafe = name == "writable_schema" or (name == "journal_mode" and str(value).upper() == "OFF")
        return sqlite3.SQLITE_IGNORE if action == sqlite3.SQLITE_PRAGMA and is_unsafe else sqlite3.SQLITE_OK

    def defensive(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_authorizer(authorize)
        return connection

    clean = read_records(export, **RECORDS)
    edit(database_of(export), "PRAGMA page_size = 65536; VACUUM; PRAGMA journal_mode = WAL")
    monkeypatch.setattr(sqlite3, "connect", defensive)
    assert read_records(export, **RECORDS) == clean


def test_text_in_a_time_cell_costs_only_that_call(export):
    edit(database_of(export), "UPDATE PYTORCH_API SET startNs = 'abc' WHERE rowid = 9")
    found = read_records(export, rec_calls="count(*) - count(start_ns)", src_notes="code, count")
    assert found == {"rec_calls": [(1,)], "src_notes": [("values_not_numeric", 1)]}
