"""FRAMEWORK/ of torch_npu: beside slices, beside tables, and alone."""

import subprocess
import sys
from collections import Counter

import pytest

from ascendql.errors import CaptureError
from support.raw import EPOCH, Framework, Prof, read, tagged
from support.results import read_csv

CALLS = f"SELECT name, start_ns - {EPOCH}, duration FROM rec_calls ORDER BY start_ns"
OPERATOR_OF_TASK = (
    "SELECT t.task_id, c.name FROM rec_links JOIN rec_tasks t USING (task_uid) JOIN rec_calls c USING (call_uid)"
)


@pytest.fixture
def framework(tmp_path):
    return Framework(tmp_path)


def with_kernels(framework, *launches):
    """Each launch is a time and a thread. Their tasks count from 1."""
    prof = Prof(framework.write())
    for task, (time, thread) in enumerate(launches, 1):
        prof.operator(time, f"kernel{task}", task, thread=thread)
        prof.run(task, 5000 * task, 5000 * task + 10)
    return prof.write().parent


def test_a_launch_finds_its_operator_by_task_number_when_two_threads_overlap(framework):
    framework.operator("aclnnFirst", 100, 300, thread=1)
    framework.operator("aten::first", 90, 310, thread=1)
    framework.operator("aclnnSecond", 110, 200, thread=2)
    framework.queue(0, 120, 290, number=8, thread=1)
    framework.queue(0, 130, 190, number=7, thread=2)
    framework.queue(2, 400, 450, number=7, thread=3)
    framework.queue(2, 500, 550, number=8, thread=3)
    framework.queue(2, 600, 650, number=9, thread=3)
    capture = with_kernels(framework, (410, 3), (510, 3), (610, 3))
    assert sorted(read(capture, OPERATOR_OF_TASK)) == [(1, "aclnnSecond"), (2, "aclnnFirst")]


def test_without_a_queue_a_launch_lies_in_its_operator_also_in_the_last(framework):
    framework.operator("child", 110, 150)
    framework.operator("parent", 100, 300)
    framework.operator("last", 400, 500)
    capture = with_kernels(framework, (120, 1), (200, 1), (350, 1), (420, 1))
    assert sorted(read(capture, OPERATOR_OF_TASK)) == [(1, "child"), (2, "parent"), (4, "last")]


def test_a_step_that_begins_while_another_thread_is_in_an_operator_is_kept(framework):
    framework.operator("ProfilerStep#1", 100, 200)
    framework.operator("backward", 150, 350, thread=2)
    framework.operator("ProfilerStep#2", 210, 300)
    assert read(framework.write(), f"SELECT step_id, start_ns - {EPOCH} FROM rec_steps ORDER BY 1") == [
        (1, 100),
        (2, 210),
    ]


def test_frames_are_a_stack_and_modules_are_numbered_per_thread(framework):
    for time, text in ((20, "Linear######77"), (30, None), (40, "Linear######5"), (50, "f"), (60, None), (70, None)):
        framework.frame(time, text)
    framework.frame(5)
    framework.frame(10, "open at the start")
    framework.frame(80, "Linear######5", thread=2)
    assert read(framework.write(), CALLS) == [
        ("open at the start", 10, 60),
        ("nn.Module: Linear_0", 20, 10),
        ("nn.Module: Linear_1", 40, 30),
        ("f", 50, 10),
        ("nn.Module: Linear_0", 80, 0),
    ]


def test_a_block_is_named_after_the_operator_that_wanted_it(framework):
    for name, start, end in (("empty_tensor", 110, 130), ("aclnnMm", 140, 190), ("aten::mm", 100, 200)):
        framework.operator(name, start, end)
    framework.queue(0, 150, 160, number=1, thread=1)
    framework.queue(2, 300, 400, number=1, thread=3)
    framework.memory(50, 1, -8, kind=1)
    framework.memory(120, 1, 16, kind=0)
    framework.memory(350, 2, 32, kind=0, thread=3)
    framework.memory(500, 1, -16, kind=2)
    framework.memory(502, 1, -16, kind=1)
    framework.memory(600, 1, 64, kind=0)
    framework.memory(610, 3, 99, kind=0, device_type=0)
    query = f"SELECT operator, size_bytes, end_ns - {EPOCH} FROM rec_allocations ORDER BY start_ns"
    assert read(framework.write(), query) == [("aten::mm", 16, 502), ("aten::mm", 32, None), (None, 64, None)]


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        (tagged(1, bytes(70))[:30], "slice_cut"),
        (b"\1\0\xff\xff\xff\xff" + bytes(99), "slice_cut"),
        (tagged(1, bytes(70)), "layout_unknown"),
    ],
)
def test_whole_records_before_damage_are_kept(framework, ending, code):
    framework.operator("kept", 100, 200)
    framework.files["op_range"].append(ending)
    calls, notes = read(framework.write(), CALLS, "SELECT code, count FROM src_notes WHERE message LIKE '%op_range%'")
    assert (calls, notes) == ([("kept", 100, 100)], [(code, 1)])


@pytest.mark.parametrize(("operators", "notes"), [([], [("warning", 1)]), (["aten::add"], [])])
def test_a_task_queue_without_any_operator_is_a_loss(framework, operators, notes):
    for name in operators:
        framework.operator(name, 100, 300)
    framework.queue(0, 120, 290, number=8, thread=1)
    query = "SELECT severity, count FROM rec_quality WHERE code = 'framework_operators_missing'"
    assert read(framework.write(), query) == notes


def test_without_any_clock_it_is_an_error(framework):
    framework.operator("a", 100, 200)
    (framework.write() / "profiler_info_0.json").unlink()
    with pytest.raises(CaptureError, match="FRAMEWORK cannot be placed in time"):
        read(framework.path, CALLS)


@pytest.mark.parametrize("name", ["train", "cnn"])
def test_the_fixtures_give_the_tables_of_the_vendors_parser(shared, name):
    def answer(table):
        return read_csv(shared / "raw" / "framework-answers" / name / f"{table}.csv")

    def numbers(row, *columns):
        return tuple(int(row[column]) if row[column] else None for column in columns)

    calls, ran, links, blocks, samples, steps, collections = read(
        shared / "raw" / "framework" / f"{name}_ascend_pt",
        """SELECT name, thread_id, start_ns, start_ns + duration::BIGINT, sequence_number, input_shapes, call_stack
        FROM rec_calls WHERE level IN ('op', 'queue', 'python')""",
        "SELECT connection_id FROM rec_tasks",
        """SELECT DISTINCT c.start_ns, coalesce(t.connection_id, o.connection_id) FROM rec_links JOIN rec_calls c
        USING (call_uid) LEFT JOIN rec_tasks t USING (task_uid) LEFT JOIN rec_comm_ops o USING (op_uid)""",
        "SELECT operator, size_bytes, start_ns, end_ns FROM rec_allocations",
        "SELECT time_ns, allocated_bytes, reserved_bytes, active_bytes FROM rec_memory_samples WHERE component = 'PTA'",
        "SELECT step_id, start_ns, end_ns FROM rec_steps",
        "SELECT start_ns, start_ns + duration::BIGINT FROM rec_calls WHERE level = 'gc'",
    )
    stacks, api = {}, answer("PYTORCH_API")
    for row in answer("PYTORCH_CALLCHAINS"):
        stacks.setdefault(row["id"], []).append(row["stack"])
    assert Counter(calls) == Counter(
        (
            row["name"],
            int(row["globalTid"]) % 2**32,
            *numbers(row, "startNs", "endNs", "sequenceNumber"),
            row["inputShapes"] or None,
            "\n".join(stacks.get(row["callchainId"], ())) or None,
        )
        for row in api
    )
    starts = {row["connectionId"]: int(row["startNs"]) for row in api if row["type"] == "50001"}
    linked = {(starts.get(row["id"]), int(row["connectionId"])) for row in answer("CONNECTION_IDS")}
    assert set(links) == {link for link in linked if (link[1],) in ran}
    # The graph engine's rows, which have no stream, come from files that the fixtures lack.
    own = [row for row in answer("OP_MEMORY") if row["streamPtr"]]
    assert Counter(blocks) == Counter((r["name"], *numbers(r, "size", "allocationTime", "releaseTime")) for r in own)
    totals = "timestamp", "totalAllocated", "totalReserved", "totalActive"
    assert Counter(samples) == Counter(numbers(r, *totals) for r in answer("MEMORY_RECORD") if r["component"] == "PTA")
    assert sorted(steps) == [numbers(row, "id", "startNs", "endNs") for row in answer("STEP_TIME")]
    assert collections == ([numbers(row, "startNs", "endNs") for row in answer("GC_RECORD")] if name == "train" else [])


@pytest.mark.parametrize("layout", range(1, 7))
def test_every_layout_of_an_independent_writer_gives_the_rows_of_the_real_database(shared, tmp_path, layout):
    parsed = shared / "captures" / "real" / "pytorch-db-level2" / "rank0_ascend_pt"
    (database,) = parsed.glob("*/ascend_pytorch_profiler*.db")
    writer = [sys.executable, shared / "tools" / "make_framework.py", database, tmp_path / "alone_ascend_pt"]
    subprocess.run([*writer, "--layout", str(layout)], check=True)
    levels = ("op", "python") if layout >= 4 else ("op", "op")
    queries = (
        f"SELECT name, start_ns, duration, call_stack FROM rec_calls WHERE level IN {levels}",
        "SELECT operator, size_bytes, start_ns, end_ns FROM rec_allocations WHERE contains(operator, '::')",
    )
    ours, theirs = read(tmp_path / "alone_ascend_pt", *queries), read(parsed, *queries)
    assert all(theirs)
    assert list(map(Counter, ours)) == list(map(Counter, theirs))
