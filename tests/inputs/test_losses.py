"""`quality` says how much a loss stands for, and a diagnosis that rests on much missing data says so first."""

import re

import pytest

import ascendql
from support.records import read_records
from support.results import edit, read_csv, rows, writable_copy

DATABASE, HOUR = "ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler_0.db", 3600 * 10**9
A_KERNEL = "(SELECT globalTaskId FROM COMPUTE_TASK_INFO LIMIT 1 OFFSET 30)"
KERNELS = [{"task_uid": n, "start_ns": 1000 * n, "duration": 100, "name": "Add"} for n in range(1, 10)]


def read(capture):
    found = read_records(
        capture,
        audit=False,
        overall="e2e_ns, computing_ns, communication_ns",
        quality="code, severity, count, duration_ns, share, is_severe",
    )
    return found["overall"][0], {code: rest for code, severity, *rest in found["quality"] if severity == "warning"}


@pytest.fixture(scope="module")
def clean(made):
    return {form: read(made(form=form))[0] for form in ("sqlite", "unified")}


@pytest.fixture
def damaged(made, tmp_path):
    def damage(file, script):
        capture = writable_copy(made(form="unified" if file == DATABASE else "sqlite"), tmp_path / "input" / "capture")
        edit(capture / file, script) if script else (capture / file).write_bytes(b"")
        return capture

    return damage


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ({"count": 1}, ("info", 100, 0.1, True, True)),
        ({"count": 1, "duration_ns": 99}, ("info", 99, 99 / 999, False, False)),
        ({"count": 3, "duration_ns": 300, "is_kept": True}, ("info", 300, 1 / 3, False, False)),
        (
            {"count": 3, "duration_ns": 300, "is_kept": True, "severity": "warning"},
            ("warning", 300, 1 / 3, False, True),
        ),
        ({"count": 2, "concerns": "comm_ops"}, ("warning", None, 1, True, True)),
        ({"count": 2, "concerns": "steps"}, ("warning", None, 1, True, False)),
        ({"count": 2, "concerns": None}, ("info", None, None, None, False)),
    ],
)
def test_a_loss_is_measured_against_what_was_recorded(run_stage, note, expected):
    found = run_stage(
        "quality",
        "severity, duration_ns, share, is_estimate, is_severe",
        rec_kernels=KERNELS,
        quality_notes=[{"code": "x", "severity": "info", "message": "", "concerns": "kernels"} | note],
        overrides={"loss_warning_share": 0.5},
    )
    assert found == [expected]


def test_severity_follows_from_the_share(run_stage):
    """On each side of "loss_warning_share" and "loss_severe_share"."""
    notes = [
        {
            "code": f"{ns:03}",
            "severity": "info",
            "count": 1,
            "message": "Lost.",
            "concerns": "kernels",
            "duration_ns": ns,
        }
        for ns in (1, 2, 99, 100)
    ]
    found = run_stage("quality", "severity, is_severe, message", "code", rec_kernels=KERNELS, quality_notes=notes)
    assert [row[:2] for row in found] == [("info", False), ("warning", False), ("warning", False), ("warning", True)]
    assert found[3][2] == "Lost. That is 0.1 µs, 10.0% of the kernels' time."


@pytest.mark.parametrize(
    ("file", "script", "code", "least_share"),
    [
        ("device_0/sqlite/step_trace.db", None, "kernels_missing", 0.3),
        ("host/sqlite/hccl.db", None, "comm_ops_missing", 0.9),
        ("host/sqlite/hccl.db", "DELETE FROM HCCLTask WHERE rowid % 2", "comm_tasks_missing", 0.1),
        ("host/sqlite/ge_info.db", "DELETE FROM TaskInfo WHERE rowid % 2", "kernels_without_record", 0.3),
        (DATABASE, "DELETE FROM TASK WHERE rowid % 2", "kernels_missing", 0.1),
        (DATABASE, "DELETE FROM COMMUNICATION_OP", "comm_ops_missing", 0.9),
    ],
)
def test_much_missing_data_is_a_severe_warning(damaged, file, script, code, least_share):
    _, _, share, is_severe = read(damaged(file, script))[1][code]
    assert (share >= least_share, is_severe) == (True, True)


def test_the_share_of_lost_kernels_is_that_of_their_number(made, damaged):
    capture = damaged(DATABASE, "DELETE FROM TASK WHERE rowid % 2")
    before, after = (
        read_records(path, kernel_runs="count(*)")["kernel_runs"][0][0] for path in (made(form="unified"), capture)
    )
    count, _, share, _ = read(capture)[1]["kernels_missing"]
    assert (count, share) == (pytest.approx(before - after, abs=2), pytest.approx(1 - after / before, abs=0.02))


def test_kernels_that_lost_their_record_keep_their_time_and_the_warning_states_it(made, damaged, clean):
    capture = damaged(DATABASE, "DELETE FROM COMPUTE_TASK_INFO WHERE rowid % 3 = 0 AND blockDim > 1")
    named = [
        read_records(c, rec_kernels="count(*), sum(duration)")["rec_kernels"][0]
        for c in (made(form="unified"), capture)
    ]
    totals, warnings = read(capture)
    assert totals == clean["unified"]
    assert warnings["kernels_without_record"][:2] == [named[0][0] - named[1][0], named[0][1] - named[1][1]]


@pytest.mark.parametrize(("file", "table"), [(DATABASE, "TASK"), ("host/sqlite/hccl.db", "HCCLTask")])
def test_rows_stored_twice_count_once(damaged, clean, file, table):
    totals = clean["unified" if file == DATABASE else "sqlite"]
    assert read(damaged(file, f"INSERT INTO {table} SELECT * FROM {table}")) == (totals, {})


@pytest.mark.parametrize(
    ("script", "code"),
    [
        (f"UPDATE TASK SET startNs = 1783623347350 WHERE globalTaskId = {A_KERNEL}", "tasks_without_time"),
        (f"UPDATE COMMUNICATION_OP SET endNs = endNs + {HOUR} WHERE rowid = 9", "comm_ops_without_time"),
        ("UPDATE STEP_TIME SET endNs = NULL WHERE id = 2", "steps_without_time"),
        ("UPDATE COMMUNICATION_OP SET opName = NULL WHERE rowid = 9", "comm_ops_without_name"),
        ("UPDATE CANN_API SET name = NULL WHERE rowid = 20", "calls_without_name"),
    ],
)
def test_one_damaged_record_is_counted_and_leaves_the_span_alone(damaged, clean, script, code):
    totals, warnings = read(damaged(DATABASE, script))
    assert (totals[0], warnings[code][0]) == (clean["unified"][0], 1)


@pytest.mark.parametrize(("late_s", "kept"), [(29, 10), (31, 9)])
def test_a_record_far_outside_the_time_of_collection_is_set_aside(run_stage, late_s, kept):
    begin, tasks = 10**18, [{"start_ns": 10**18 + n, "end_ns": 10**18 + n + 1} for n in range(10)]
    tasks[0]["end_ns"] += late_s * 10**9
    capture = [{"begin_ns": begin, "end_ns": begin + 20}]
    assert run_stage("unified_executions", "count(start_ns)", src_db_tasks=tasks, src_capture=capture) == [(kept,)]


def test_metadata_that_most_of_the_work_contradicts_sets_nothing_aside(run_stage):
    tasks = [{"start_ns": start, "end_ns": start + 1} for start in (10**12, 10**18, 10**18 + 5, 10**18 + HOUR)]
    found = run_stage(
        "unified_executions",
        "count(start_ns)",
        src_db_tasks=tasks,
        src_capture=[{"begin_ns": 2 * 10**18, "end_ns": 10**17}],
    )
    assert found == [(3,)]


@pytest.mark.parametrize(
    ("last", "warned"), [({"duration": 2e9}, True), ({"start_ns": HOUR}, True), ({"start_ns": 5 * 10**9}, False)]
)
def test_without_metadata_one_record_that_sets_the_span_is_warned_of(run_stage, last, warned):
    kernels = [*KERNELS, KERNELS[0] | {"task_uid": 10, "start_ns": 10_000} | last]
    assert (
        run_stage("time_quality", "code", where="count > 0", rec_kernels=kernels)
        == [("span_set_by_one_record",)] * warned
    )


def lost_launches(run_stage, starts, model_id=None):
    """Kernels with launches at 10 and 2000, the last of which starts at 9000, and launches without one at `starts`."""
    calls = [
        {"call_uid": at, "level": "node", "name": "launch", "connection_id": at, "start_ns": at, "duration": 1}
        for at in (10, 2000, *starts)
    ]
    tasks = [KERNELS[0] | {"connection_id": 10}, KERNELS[8] | {"connection_id": 2000, "model_id": model_id}]
    tables = {"stored_calls": calls, "rec_tasks": tasks, "rec_kernels": tasks}
    return run_stage("missing_work_quality", "count", where="code = 'kernels_missing'", **tables)


def test_a_launch_while_the_profiler_stops_is_no_loss(run_stage):
    assert lost_launches(run_stage, [500, 9000 + 999_000, 9000 + 1_001_000]) == [(2,)]


def test_the_launches_of_a_graph_that_never_ran_are_no_loss(run_stage):
    starts = [*range(100, 109), 3000]
    assert (lost_launches(run_stage, starts), lost_launches(run_stage, starts, model_id=1)) == ([(10,)], [(1,)])


def test_traffic_on_an_unknown_transport_is_counted_and_warned_of(made, damaged):
    capture = damaged("host/sqlite/hccl.db", "UPDATE HCCLTask SET transport_type = 'UB' WHERE link_type = 'HCCS'")
    wanted = {"comm_traffic": "sum(size_bytes), bool_or(transport = 'UB')", "quality": "code, severity"}
    before, after = (read_records(path, audit=False, **wanted) for path in (made(), capture))
    assert after["comm_traffic"] == [(before["comm_traffic"][0][0], True)]
    assert ("unknown_transport", "warning") in after["quality"]


def test_much_missing_data_is_said_first_and_fails_the_gate(made, analysed, damaged, cli, tmp_path):
    out, whole = tmp_path / "out", analysed(made(form="unified"))
    done = cli("analyze", damaged(DATABASE, "DELETE FROM TASK WHERE rowid % 2"), "-o", out)
    caveat = done.stdout.partition("\n")[2].partition("\n\n")[0]
    assert re.match(r"Much data is missing or damaged: .*\d% of the kernels' time", caveat)
    assert cli("findings", out).stdout.startswith(f"{caveat}\n\n")
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.index("Much data is missing") < page.index("<h1>")
    gate = cli("compare", whole, out, "--fail-over", "1000%")
    assert (gate.returncode != 0, "read only in part" in " ".join(gate.stderr.split())) == (True, True)


def test_a_table_without_start_times_gives_totals_by_type_and_no_timeline(made, analysed, tmp_path):
    (written,), table = made(form="text").rglob("kernel_details.csv"), tmp_path / "kernel_details.csv"
    table.write_text(re.sub(r"\d{16}\.\d+\t", "1.78362E+15", written.read_text()))
    out, whole = ascendql.analyze(table, tmp_path / "out").out, analysed(made(form="text"))
    by_type = "SELECT op_type, sum(count), sum(total_ns) FROM kernel_stats GROUP BY ALL ORDER BY ALL"
    assert rows(out, by_type) == rows(whole, by_type)
    assert read_csv(*out.glob("csv/*/op_statistic.csv")) == read_csv(*whole.glob("csv/*/op_statistic.csv"))
    assert rows(out, "SELECT e2e_ns, (SELECT count(*) FROM findings) FROM overall") == [(None, 0)]
    assert rows(out, "SELECT count(*) FROM quality WHERE code IN ('times_lost', 'no_timeline')") == [(2,)]


def test_a_users_stage_with_the_released_columns_adds_to_quality(made, tmp_path):
    (tmp_path / "stages").mkdir()
    (tmp_path / "stages" / "mine.sql").write_text(
        "-- Mine.\n-- version: 1\n-- grain: none\n-- into: rec_quality\n"
        "SELECT device_id, 'mine' AS code, 'warning' AS severity, count(*) AS count, 'Seen.' AS message "
        "FROM kernels GROUP BY device_id"
    )
    out = ascendql.analyze(made(), tmp_path / "out", emit="parquet", stages=tmp_path / "stages").out
    mine = "SELECT severity, count = (SELECT count(*) FROM kernels), message, share FROM quality WHERE code = 'mine'"
    assert rows(out, mine) == [("warning", True, "Seen.", None)]


@pytest.mark.parametrize("stored", ["aic_GM_to_L1_datas", "aic_gm_to_l1_datas", "aic_gm_to_l1_datas(KB)"])
def test_a_counter_of_memory_access_has_one_name_and_keeps_its_unit(run_stage, stored):
    names = [{"position": 1, "name": stored}]
    assert run_stage("counter_columns", "measure", rec_counter_names=names) == [("gm_to_l1_datas",)]
    titles = run_stage("operator_columns", "title", where="field = 'counters'", rec_counter_names=names)
    assert titles == [(f"{stored.removesuffix('(KB)')}(KB)",)]
