"""One run gives the same tables, whichever form it was exported in."""

import json

import pytest

from support.records import read_records
from support.results import quality, rows, writable_copy

KERNELS = """SELECT name, op_type, core_type, stream_id, task_id, start_ns, duration_ns, input_shapes, is_communication
    FROM kernels WHERE NOT is_warmup"""
ON_THE_DEVICE = (
    KERNELS,
    """SELECT stream_id, task_id, context_id, name, task_type, start_ns, duration_ns
    FROM tasks WHERE NOT is_warmup AND NOT is_wrapper""",
    "SELECT kind, start_ns, duration_ns FROM overlap",
    # An export shows only the expansion of an AI CPU call that began before collection did.
    "SELECT op_type, group_name, start_ns, duration_ns FROM comm_ops WHERE NOT is_warmup AND NOT is_aicpu",
)
IN_THE_EXPORTS = (
    "SELECT rank, level, counter_group, cann_version FROM captures",
    "SELECT name, group_name, size_bytes, step_id FROM comm_ops",
    "SELECT op_uid, name, plane_id, size_bytes, start_ns, duration_ns FROM comm_tasks",
    "SELECT level, name, thread_id, start_ns, duration_ns, input_shapes FROM api_calls WHERE level <> 'mstx'",
    "SELECT name, operator, module, call_stack, launch_ns FROM launches JOIN kernels USING (task_uid)",
    "SELECT name, counter, round(value, 3) FROM kernel_counters JOIN kernels USING (task_uid)",
    "SELECT component, time_ns, allocated_bytes, reserved_bytes FROM memory_samples",
    "SELECT operator, size_bytes, start_ns, end_ns FROM allocations",
    "SELECT step_id, source, start_ns, end_ns FROM steps",
    "SELECT name, value FROM settings WHERE scope <> 'profiler'",
)


@pytest.mark.parametrize(
    ("first", "second", "queries"),
    [({}, {"form": "unified"}, ON_THE_DEVICE), ({"form": "unified"}, {"form": "text"}, ON_THE_DEVICE + IN_THE_EXPORTS)],
)
def test_the_forms_of_one_generated_run_agree(made, analysed, first, second, queries):
    for query in queries:
        one, other = (rows(analysed(made(**knobs)), f"{query} ORDER BY ALL") for knobs in (first, second))
        assert one and one == other, query


@pytest.mark.parametrize("form", ["unified", "text"])
def test_a_clean_export_is_recorded_as_its_form_and_gives_no_warning(made, analysed, form):
    out = analysed(made(form=form))
    assert rows(out, "SELECT input_kind FROM captures") == [(form,)]
    assert rows(out, "SELECT code FROM quality WHERE severity = 'warning'") == []
    assert "comm_tasks_without_operator" not in quality(out)


@pytest.mark.parametrize("job", ["db-level0", "db-level2", "text-level0", "text-level2"])
@pytest.mark.parametrize("rank", [0, 1])
def test_real_exports_give_the_vendors_four_figures_to_the_nanosecond(shared, job, rank):
    answer = json.loads((shared / f"expected/real/pytorch-{job}/rank{rank}/overall.json").read_text())
    vendor = {name: round(ms * 1e6) for name, ms in answer["disaggregate"]["overall"].items()}
    found = read_records(
        shared / f"captures/real/pytorch-{job}/rank{rank}_ascend_pt",
        overlap=", ".join(f"sum(duration_ns) FILTER (kind = '{kind}')" for kind in ("computing", "uncovered", "free")),
        rec_kernels="count(*), min(device_id)",
        rec_links="count(op_uid)",
    )
    assert found["overlap"] == [
        tuple(vendor[f"{name}_time_ms"] for name in ("computing", "uncovered_communication", "free"))
    ]
    assert sum(found["overlap"][0]) == vendor["e2e_time_ms"]
    assert found["rec_kernels"] == [(187, rank)]
    assert found["rec_links"] == [(4,)]


def test_the_replayed_capture_equals_its_source(shared):
    wanted = {"overlap": "kind, duration_ns", "kernels": "name, op_type, core_type, duration_ns, input_shapes"}
    source = read_records(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt", **wanted)
    assert read_records(shared / "captures/made/cnn-replayed", **wanted) == source


def test_a_rank_with_reports_alone_has_a_device_a_step_and_its_calls_from_either_report(shared, tmp_path):
    wanted = {
        "rec_devices": "device_id",
        "rec_steps": "step_id, start_ns, end_ns",
        "rec_step_totals": "step_id, computing_ns, uncovered_ns, free_ns",
        "rec_comm_ops": "start_ns, name, group_name, duration",
        "rec_comm_times": "* EXCLUDE (name, group_hash, step)",
        "rec_comm_reports": "*",
        "rec_comm_matrix": "*",
    }
    copy = writable_copy(shared / "captures/real/pytorch-4ranks-partial/rank_1_ascend_pt", tmp_path / "rank")
    found = read_records(copy, **wanted)
    assert found["rec_devices"] == [(1,)]
    assert found["rec_step_totals"] == [(13, 230_903_720, 441_708_380, 136_819_560)]
    assert found["rec_comm_ops"][0] == (1764246877150725000, "hcom_batchSendRecv__764_3_1", "group_name_22", 435_180)
    assert [len(found[table]) for table in ("rec_steps", "rec_comm_ops", "rec_comm_reports")] == [1, 15, 11]
    (copy / "ASCEND_PROFILER_OUTPUT/analysis.db").unlink()
    assert read_records(copy, **wanted) == found


@pytest.mark.parametrize("name", ["910b-eye", "310b-addcmul"])
def test_a_cleared_prof_folder_is_read_from_its_text_export(shared, tmp_path, name):
    wanted = {
        "kernels": "name, op_type, core_type, duration_ns, input_shapes",
        "rec_devices": "device_id, chip_id, cube_cores",
    }
    original = shared / "captures/real" / name
    copy = writable_copy(original, tmp_path / name)
    for path in [*copy.rglob("*.db"), *copy.rglob("data/*")]:
        path.unlink()
    assert read_records(copy, src_capture="input_kind")["src_capture"] == [("text",)]
    assert read_records(copy, **wanted) == read_records(original, **wanted)
