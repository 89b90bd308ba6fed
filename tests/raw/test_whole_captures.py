"""Raw captures against their tables, the generator's truth and the vendor's answers; and the choice between them."""

import json
import shutil
import subprocess
import sys
from decimal import Decimal

import pytest

import ascendql
from ascendql.capture.find import find_captures
from ascendql.demo.raw import write_slices
from support.raw import pack, read
from support.results import quality, rows, writable_copy
from support.vendor_files import assert_same_csv, assert_same_report, assert_same_timeline

EMIT = "csv,msprof-json"
TASKS = """SELECT device_id, stream_id, task_id, batch_id, context_id, model_id, start_ns, duration::BIGINT, host_type,
    device_type FROM rec_tasks ORDER BY ALL"""
KERNELS = """SELECT device_id, start_ns, name, op_type, core_type, op_state, hf32, block_num, mix_block_num,
    input_shapes, input_data_types, replace(input_formats, 'FORMAT_', ''), output_shapes, launch_ns
    FROM rec_kernels ORDER BY ALL"""
COUNTERS = """SELECT counters[position] FROM rec_counters JOIN rec_counter_names USING (device_id)
    ORDER BY task_uid, name"""
FURTHER = [
    "SELECT * EXCLUDE (connection_id) FROM rec_comm_ops ORDER BY ALL",
    """SELECT op_uid, name, start_ns, duration, plane_id, size_bytes, dst_rank, is_master, transport
    FROM rec_comm_tasks ORDER BY ALL""",
    "SELECT device_id, stream_id, task_id, start_ns // 10, compute::BIGINT FROM rec_aicpu ORDER BY ALL",
    *(f"FROM {table} ORDER BY ALL" for table in ("rec_iterations", "rec_step_traces", "rec_step_marks", "rec_steps")),
    *(f"FROM {table} ORDER BY ALL" for table in ("rec_models", "rec_comm_expansions")),
]


def without_tables(source, destination):
    for folder in writable_copy(source, destination).rglob("sqlite"):
        shutil.rmtree(folder)
    return destination


def assert_same_records(raw, tables, tolerance):
    queries = [TASKS, KERNELS, *FURTHER, COUNTERS]
    (*ours, our_counters), (*theirs, their_counters) = read(raw, *queries), read(tables, *queries)
    assert ours == theirs
    assert [value for (value,) in our_counters] == pytest.approx([v for (v,) in their_counters], **tolerance)


@pytest.mark.parametrize("scenario", ["level0", "mixed", "two-devices"])
def test_generated_slices_give_the_records_of_their_tables(made, tmp_path, scenario):
    write_slices(made(scenario), tmp_path / "PROF_1", slice_bytes=6000)
    assert_same_records(tmp_path / "PROF_1", made(scenario), {"rel": 1e-3, "abs": 1e-3})


@pytest.mark.parametrize("name", ["train", "graph"])
def test_the_slices_of_an_independent_writer_give_the_records_of_their_tables(shared, name):
    assert_same_records(shared / "raw" / name, shared / "captures" / "made" / name, {"rel": 1e-3, "abs": 1e-3})


@pytest.mark.parametrize("name", ["910b-eye", "910b-eye-reparsed", "310b-addcmul-reparsed"])
def test_real_slices_give_the_records_of_their_tables(shared, tmp_path, name):
    parsed = shared / "captures" / "real" / name
    assert_same_records(without_tables(parsed, tmp_path / name), parsed, {"rel": 1e-9})


@pytest.mark.parametrize("name", ["310b-addcmul", "310b-scattermax", "310b-no-operator-info"])
def test_real_slices_of_2024_differ_from_their_tables_by_one_offset(shared, name):
    parsed = shared / "captures" / "real" / name
    queries = TASKS.replace("start_ns,", ""), KERNELS.replace("start_ns,", ""), COUNTERS
    starts = "SELECT start_ns FROM rec_tasks ORDER BY 1"
    (*ours, late), (*theirs, early) = read(parsed, *queries, starts, prefer_raw=True), read(parsed, *queries, starts)
    assert ours[:2] == theirs[:2]
    assert [value for (value,) in ours[2]] == pytest.approx([value for (value,) in theirs[2]])
    (offset,) = {a - b for (a,), (b,) in zip(late, early, strict=True)}
    assert 0 < offset < 2300


def test_a_real_unparsed_capture_is_analysed(shared, analysed):
    out = analysed(shared / "captures" / "real" / "310b-unparsed", emit="parquet")
    assert rows(out, "SELECT input_kind, (SELECT count(*) FROM api_calls) FROM captures") == [("raw", 35)]


@pytest.mark.parametrize("name", ["train", "graph"])
def test_raw_captures_give_the_truth_and_the_vendors_files(shared, analysed, name):
    out, answers = analysed(shared / "raw" / name, emit=EMIT), shared / "expected" / "made" / name
    (truth,) = json.loads((shared / "raw" / name / "truth.json").read_bytes())["devices"]
    totals = [truth[key] for key in ("compute_ns", "communication_not_overlapped_ns", "free_ns")]
    assert list(*rows(out, "SELECT computing_ns, uncovered_ns, free_ns FROM overall")) == pytest.approx(totals, abs=20)
    # In `graph`, the AI CPU's total times are whole ticks of a clock that does not divide them.
    kinds = ("op_summary", "op_statistic", "task_time", "communication_statistic", "step_trace", "aicpu_mi")
    for kind in (*kinds, "aicpu" if name == "train" else "api_statistic"):
        assert_same_csv(*out.glob(f"csv/*/{kind}.csv"), answers / f"{kind}.csv")


def comparable_timeline(source, destination, has_broadcast):
    """Without what the writer of the slices changes: the clock readings, the numbers of connections, one-byte codes,
    and the broadcast's node, which it begins earlier so that it holds two more launches."""
    events = json.loads(source.read_text(encoding="utf-8").replace('"RESERVED"', '"INVALID_TYPE"'))
    calls = [e for e in events if e["name"] == "AscendCL@aclnnhcom_broadcast_"]
    assert len(calls) == has_broadcast
    begin, end = (Decimal(calls[0]["ts"]), Decimal(calls[0]["ts"]) + 100) if calls else (0, 0)
    moved = [
        e for e in events if e["pid"] in {call["pid"] for call in calls} and begin - 100 < Decimal(e.get("ts", 0)) < end
    ]
    arrows = {e["id"] for e in moved if e["ph"] == "s"}
    kept = [e for e in events if e["name"] != "AI Core Freq" and e not in moved and e.get("id") not in arrows]
    assert len(kept) > 0.95 * len(events)
    numbers = {}
    for event in sorted(kept, key=lambda e: (e.get("ts", ""), e["pid"], e["tid"], e["ph"])):
        event.get("args", {}).pop("connection_id", None)
        if event.get("cat") == "HostToDevice":
            event["name"] = event["id"] = f"arrow {numbers.setdefault(event['id'], len(numbers))}"
    destination.write_text(json.dumps(kept), encoding="utf-8")
    return destination


@pytest.mark.parametrize("name", ["train", "graph"])
def test_raw_captures_give_the_vendors_timeline_and_reports(shared, analysed, tmp_path, name):
    (ours,) = analysed(shared / "raw" / name, emit=EMIT).glob("msprof-json/*")
    answers = shared / "expected" / "made" / name
    for file in ("communication.json", "communication_matrix.json"):
        assert_same_report(ours / file, answers / file)
    sides = {"ours": ours, "theirs": answers}
    assert_same_timeline(
        *(comparable_timeline(at / "timeline.json", tmp_path / side, name == "train") for side, at in sides.items())
    )


@pytest.mark.parametrize("scenario", ["train", "graph"])
def test_records_that_were_written_twice_are_used_once(made, tmp_path, scenario):
    clean = made(scenario, form="raw-pytorch" if scenario == "train" else "raw")
    doubled = writable_copy(clean, tmp_path / clean.name)
    for path in [*doubled.rglob("*.slice_0"), *doubled.rglob("torch.*")]:
        path.write_bytes(2 * path.read_bytes())
    queries = [TASKS, KERNELS, *FURTHER, COUNTERS, "SELECT level, name, start_ns, duration FROM rec_calls ORDER BY ALL"]
    queries += ["SELECT size_bytes, start_ns, end_ns FROM allocations ORDER BY ALL"]
    *found, codes = read(doubled, *queries, "SELECT code FROM src_notes")
    assert found == read(clean, *queries)
    assert ("rows_repeated",) in codes


def test_reserved_and_a_rank_size_of_0_are_unknown(shared):
    tasks, calls = read(
        shared / "raw" / "train-decoded",
        "SELECT count(*) FROM comm_tasks WHERE 'RESERVED' IN (rdma_type, link_type, transport)",
        "SELECT count(*) FILTER (rank_size = 0), count(*) FILTER (rank_size IS NULL) > 0 FROM comm_ops",
    )
    assert (tasks, calls) == ([(0,)], [(0, True)])


def test_an_unparsed_pytorch_folder_gives_what_its_database_gives_and_stays_untouched(made, analysed):
    def state():
        return {path: path.stat().st_mtime_ns for path in made(form="raw-pytorch").rglob("*")}

    before, raw, parsed = state(), analysed(made(form="raw-pytorch")), analysed(made(form="unified"))
    assert state() == before
    for query in (
        "SELECT computing_ns, uncovered_ns, free_ns FROM overall",
        "SELECT step_id, start_ns, end_ns FROM steps",
        """SELECT launch_ns, issue_ns, operator, outer_operator, split_part(module, '_', 1), call_stack, is_backward
        FROM launches WHERE NOT is_warmup""",
        "SELECT name, source, start_ns, duration_ns, kernel_count FROM ranges WHERE NOT is_warmup",
        "SELECT operator, size_bytes, start_ns, end_ns FROM allocations",
        "SELECT component, time_ns, allocated_bytes, reserved_bytes FROM memory_samples",
        "SELECT group_name, role FROM comm_groups",
    ):
        assert rows(raw, f"{query} ORDER BY ALL") == rows(parsed, f"{query} ORDER BY ALL") != []
    ((message,),) = rows(raw, "SELECT message FROM quality WHERE code = 'raw_layouts_unconfirmed'")
    assert all(word in message for word in ("communication", "steps", "AI CPU", "FRAMEWORK/", "ascendql compare"))


@pytest.fixture
def both(made, capture):
    """A capture with tables and slices."""
    for data in made(form="raw").glob("*/data"):
        shutil.copytree(data, capture / data.parent.name / "data", dirs_exist_ok=True)
    return capture


def test_tables_are_preferred_unless_raw_is_asked_for(both, cli, tmp_path):
    assert [capture.kind for capture in find_captures([both])] == ["sqlite"]
    assert cli("analyze", both, "-o", tmp_path / "out", "--emit", "parquet", "--input", "raw").returncode == 0
    assert rows(tmp_path / "out", "SELECT input_kind FROM captures") == [("raw",)]


def test_beside_tables_the_slices_still_give_what_is_not_read_from_tables(both):
    (both / "device_0" / "data" / "npu_mem.data.0.slice_0").write_bytes(pack(32, (0, "II16xQ", 5000, 1, 77)))
    assert read(both, "SELECT input_kind, used_bytes FROM src_capture , device_memory") == [("sqlite", 77)]


def test_asking_for_slices_that_are_not_there_is_noted(made):
    assert read(made(), "SELECT code FROM src_notes", prefer_raw=True) == [("no_raw_input",)]


def test_missing_tables_fall_back_on_the_slices(both):
    (both / "device_0" / "sqlite" / "soc_log.db").unlink()
    kind, ((code, message),) = read(both, "SELECT input_kind FROM src_capture", "SELECT code, message FROM src_notes")
    assert (kind, code, "soc_log.db" in message) == ([("raw",)], "tables_missing", True)


def test_broken_tables_fall_back_on_the_slices(both, made, analysed, tmp_path):
    (both / "device_0" / "sqlite" / "metric_summary.db").write_bytes(b"garbage " * 999)
    result = ascendql.analyze(both, tmp_path / "out", emit="parquet")
    assert [(entry.input_kind, entry.status) for entry in result.captures] == [("raw", "ok")]
    assert quality(result.out)["tables_broken"] == 1
    totals = "SELECT e2e_ns, computing_ns FROM overall"
    assert rows(result.out, totals) == rows(analysed(made()), totals)


def test_a_large_loss_of_slices_is_severe(made, tmp_path):
    write_slices(made(), tmp_path / "PROF_1", slice_bytes=6000)
    for number in (3, 4, 5):
        (tmp_path / "PROF_1" / "device_0" / "data" / f"stars_soc.data.0.slice_{number}").unlink()
    found = dict(read(tmp_path / "PROF_1", "SELECT code, is_severe FROM quality WHERE severity = 'warning'"))
    assert found.keys() >= {"slices_missing", "slice_cut", "log_records_unpaired"}
    assert found["kernels_missing"]


def test_finding_and_opening_tables_imports_no_decoder(made):
    script = f"""import sys; from support.raw import read; import pathlib
read(pathlib.Path({str(made())!r}), "FROM rec_kernels")
print({{"pyarrow", "ascendql.capture.raw.decode"}} & {{*sys.modules}})"""
    path = f"import sys; sys.path[:0] = {sys.path!r}\n"
    assert subprocess.run([sys.executable, "-c", path + script], capture_output=True, text=True).stdout == "set()\n"


def test_a_database_gives_its_system_samples_as_tables_and_trace_counters(shared, analysed):
    out = analysed(shared / "captures" / "real" / "pytorch-db-level2" / "rank0_ascend_pt")
    ((stretches, interval),) = rows(out, "SELECT count(*), median(duration_ns) FROM hbm_bandwidth WHERE read_gbps > 0")
    assert (stretches, interval) == (12, 20_000_000)
    ((device, process),) = rows(
        out, "SELECT max(used_bytes), (SELECT max(reserved_bytes) FROM memory_samples) FROM device_memory"
    )
    assert device > process
    (trace,) = out.glob("trace/*.json")
    names = [event["name"] for event in json.loads(trace.read_bytes())["traceEvents"] if event["ph"] == "C"]
    assert (names.count("HBM"), "Device" in names) == (12, True)
