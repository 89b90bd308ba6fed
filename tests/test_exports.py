"""What csv/ and timeline.json do beyond the vendor's answers: cuts, hostile names, missing files, PyTorch's files."""

import json

import pytest

import ascendql
from ascendql.emit.text_files import write_lines
from ascendql.engine.quoting import identifier, select_rows
from ascendql.engine.run import Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.library import load_graph
from support.results import edit, read_csv, rows

OP_BY_OP = 4294967295


def table(out, kind):
    (path,) = out.glob(f"csv/*/{kind}.csv")
    return read_csv(path)


def test_a_range_that_does_not_exist_lists_those_that_do(made, cli, tmp_path):
    out = ascendql.analyze(made("graph"), tmp_path / "out", emit="parquet").out
    before = (out / "manifest.json").read_bytes()
    done = cli("analyze", made("graph"), "-o", out, "--model-id", 1, "--iteration-id", 2, "--iteration-count", 99)
    assert done.returncode == 2
    assert "no iterations 2 to 100 of model 1" in done.stderr
    for model, last in rows(out, "SELECT model_id, max(index_id) FROM iterations GROUP BY ALL"):
        assert f"--model-id {model}: iterations 1 to {last}" in done.stderr
    assert (out / "manifest.json").read_bytes() == before


def test_a_cut_of_several_iterations_holds_each_task_once_and_leaves_parquet_whole(made, analysed):
    whole = analysed(made("graph"))
    cut = analysed(made("graph"), emit="csv", model_id=1, iteration_id=2, iteration_count=3)
    kernels = [row for row in table(cut, "op_summary") if row["Task ID"] != "N/A"]
    assert {row["Infer ID"] for row in kernels} == {"2", "3", "4"}
    assert len(kernels) == 3 * rows(whole, "SELECT count(*) FROM kernels WHERE step_id = 1")[0][0]
    assert rows(cut, "FROM tasks ORDER BY ALL") == rows(whole, "FROM tasks ORDER BY ALL")


def test_the_frameworks_steps_can_be_cut_to(made, analysed):
    out = analysed(made(), emit="csv", model_id=OP_BY_OP, iteration_id=2)
    names = sorted((row["Op Name"],) for row in table(out, "op_summary") if row["Task ID"] != "N/A")
    assert names == rows(out, "SELECT name FROM kernels WHERE step_id = 2 ORDER BY ALL") != []


def test_names_stay_text(capture, tmp_path):
    hostile = '=cmd|"a",\r\nb'
    literal = "'=cmd|\"a\",' || char(13, 10) || 'b'"
    edit(capture / "host/sqlite/ge_info.db", f"UPDATE TaskInfo SET op_name = {literal}, op_type = {literal}")
    edit(capture / "host/sqlite/runtime.db", f"UPDATE HostTask SET kernel_name = {literal}")
    edit(capture / "host/sqlite/api_event.db", f"UPDATE ApiData SET id = {literal}")
    out = ascendql.analyze(capture, tmp_path / "out", emit="csv,msprof-json").out
    titles = {
        "op_summary": "Op Name",
        "op_statistic": "OP Type",
        "task_time": "kernel_name",
        "api_statistic": "API Name",
        "aicpu": "Node",
    }
    for kind, title in titles.items():
        assert f"'{hostile}" in {row[title] for row in table(out, kind)}, kind
    (timeline,) = out.glob("msprof-json/*/timeline.json")
    assert hostile in {event["name"] for event in json.loads(timeline.read_text())}


def test_missing_and_empty_databases_mean_no_such_files(capture, tmp_path):
    (capture / "device_0/sqlite/ai_cpu.db").unlink()
    (capture / "device_0/sqlite/trace.db").write_bytes(b"")
    edit(capture / "device_0/sqlite/step_trace.db", "DROP TABLE StepTime")
    edit(capture / "device_0/sqlite/data_preprocess.db", "DELETE FROM DataQueue")
    out = ascendql.analyze(capture, tmp_path / "out", emit="csv").out
    written = {path.stem for path in out.glob("csv/*/*")}
    assert written == {"op_summary", "op_statistic", "task_time", "api_statistic", "communication_statistic"}
    assert rows(out, "SELECT source FROM steps") == [("capture",)]


def test_an_all_reduce_without_an_end_is_left_out_and_counted(run_stage):
    tables = {
        "src_training_trace": [{"model_id": 1, "iteration_id": 1, "iteration_end": 9000}],
        "src_all_reduce": [
            {"model_id": 1, "iteration_end": 9000, "start_tick": 1000},
            {"model_id": 1, "iteration_end": 9000, "start_tick": 2000, "end_tick": 2500},
        ],
    }
    assert run_stage("csv_step_trace", **tables) == [("0,1,N/A,N/A,9.000\t,N/A,N/A,N/A,N/A,1,2.000\t,0.5",)]
    assert run_stage("sqlite_quality", "count", **tables) == [(1,)]


def test_a_communication_task_is_no_operator_even_without_counters(run_stage):
    kernel = {"start_ns": 10, "duration": 5, "name": "reduce"}
    found = run_stage(
        "operator_rows",
        "core_type",
        rec_kernels=[kernel | {"task_uid": 1, "core_type": "AI_CORE"}, kernel | {"task_uid": 2, "core_type": "HCCL"}],
        rec_counters=[{"task_uid": 1, "counters": [1.0]}],
    )
    assert found == [("AI_CORE",)]


@pytest.mark.parametrize("form", ["unified", "text"])
def test_a_pytorch_capture_gets_the_frameworks_files(made, analysed, form):
    out = analysed(made(form=form))
    details = table(out, "kernel_details")
    kernels = sorted((int(row["Step Id"]), row["Name"]) for row in details if row["Task ID"] != "N/A")
    assert kernels == rows(out, "SELECT step_id, name FROM kernels WHERE NOT is_warmup ORDER BY ALL")
    computing = [(int(row["Step"]), round(float(row["Computing"]) * 1000)) for row in table(out, "step_trace_time")]
    assert computing == rows(out, "SELECT step_id, computing_ns FROM step_overall ORDER BY ALL")
    assert len(table(out, "op_summary")) == len(details)


def test_calls_that_share_a_connection_are_all_in_the_timeline(run_stage):
    call = {"level": "acl", "name": "aclrtMalloc", "thread_id": 1, "connection_id": 5, "duration": 1}
    calls = [call | {"call_uid": at, "start_ns": at} for at in (1, 2)]
    devices = [{"device_id": 0}, {"device_id": 1}]
    found = run_stage("cann_layer", "start_ns", where="start_ns > 0", stored_calls=calls, src_devices=devices)
    assert found == [(1,), (2,)]


@pytest.mark.parametrize(("stage", "column"), [("csv_task_time", "task_start(us)"), ("operator_rows", "start_us")])
@pytest.mark.slow
def test_many_threads_write_the_rows_in_order(tmp_path, monkeypatch, stage, column):
    """More rows than one thread takes at a time, and stored backwards."""
    graph, path = load_graph(), tmp_path / "rows.csv"
    given = {"task_uid": "300000 - range", "start_ns": "2000000 - range", "device_id": 0, "duration": 1, "name": "'k'"}
    loaders = {"params": query_loader(select_rows(graph["params"].columns, [{}]))}
    for name in ("rec_tasks", "rec_kernels"):
        columns = (
            f"CAST({given.get(title, 'NULL')} AS {kind}) AS {title}" for title, kind in graph[name].columns.items()
        )
        loaders[name] = query_loader(f"SELECT {', '.join(columns)} FROM range(300000)")
    sink = Sink("test/csv", (stage,), lambda cursor: write_lines(cursor, stage, path, "start", identifier(column)))
    monkeypatch.setattr("ascendql.engine.session.usable_cores", lambda connection: 4)
    with open_database(threads=4) as connection:
        run_stages(connection, graph, loaders, [sink], Settings(workers=1))
    starts = path.read_text().splitlines()[1:]
    assert len(starts) == 300000
    assert starts == sorted(starts)


def test_a_huge_variance_is_written_with_an_exponent(run_stage):
    calls = [{"call_uid": at, "level": "acl", "name": "aclrtSetDevice", "duration": at * 2e13} for at in (0, 1)]
    assert run_stage("csv_api_statistic", '"Variance"', stored_calls=calls) == [("1e+20",)]
