"""The summary of real captures, against the vendor's."""

import json

import pytest

import ascendql
from ascendql.answers.summary import read_devices, summarize
from support.results import edit, read_csv, rows, writable_copy

RUNS = [f"pytorch-{form}-level{level}" for form in ("db", "text") for level in (0, 2)]
PARENTS, CLASSES, COPIES = (0, 7, 10, 13), range(1, 7), (11, 12)


def check(device, answer, agreeing):
    for lang in ("en", "zh"):
        ours, theirs = summarize(device, lang), answer[lang]
        assert (ours.title, ours.bottleneck, ours.headers) == (theirs["title"], theirs["bottleneck"], theirs["headers"])
        assert [row[0] for row in ours.rows] == [row[0] for row in theirs["rows"]]
        assert [ours.rows[at] for at in agreeing] == [theirs["rows"][at] for at in agreeing]


def read_answer(shared, name):
    return json.loads((shared / "expected/real" / name).read_bytes())


def real(shared, run, rank=0):
    return shared / f"captures/real/{run}/rank{rank}_ascend_pt"


@pytest.mark.parametrize("rank", [0, 1])
@pytest.mark.parametrize("run", RUNS)
def test_figures_and_sentences_are_the_vendors(shared, analysed, run, rank):
    answer = read_answer(shared, f"{run}/rank{rank}/overall.json")
    [device] = read_devices(analysed(real(shared, run, rank)))
    children = {
        "pytorch-db-level0": CLASSES,
        "pytorch-db-level2": CLASSES,
        "pytorch-text-level0": (),
        "pytorch-text-level2": set(CLASSES) - {4},
    }
    check(device, answer, (*PARENTS, *children[run]))
    ours = [device.figures[f"{name}_ns"] for name in ("e2e", "computing", "uncovered", "free")]
    assert ours == [round(ms * 1e6) for ms in answer["disaggregate"]["overall"].values()]


def test_a_text_export_is_summarised_by_the_rules_of_the_database(shared, analysed):
    query = "SELECT conv_count, matmul_count, tensor_move_count, vector_count, vendor_wait_ns, sdma_ns FROM overall"
    assert rows(analysed(real(shared, "pytorch-db-level2")), query) == [(66, 14, 11, 96, 5_540, 909_259)]
    # The trace gives fractions of a nanosecond, which are rounded for each wait and not for their sum.
    [level2] = rows(analysed(real(shared, "pytorch-text-level2")), query)
    assert level2 == (66, 14, 11, 96, pytest.approx(42_781, abs=1), 861_937)
    [level0] = rows(analysed(real(shared, "pytorch-text-level0")), query)
    assert (level0[:3], level0[4]) == ((66, 14, 11), None)


def test_against_a_benchmark(shared, analysed):
    sides = analysed(real(shared, "pytorch-text-level2")), analysed(real(shared, "pytorch-text-level0", 1))
    [device] = read_devices(*sides)
    check(device, read_answer(shared, "pytorch-text-level2/rank0/overall.vs-text-level0-rank1.json"), PARENTS)


def test_level_0_without_the_cpu_activity_is_minimal_and_warns_of_its_free_time(shared, tmp_path):
    capture = writable_copy(real(shared, "pytorch-text-level0"), tmp_path / "rank0_ascend_pt")
    [path] = capture.glob("profiler_info*.json")
    info = json.loads(path.read_bytes())
    info["config"]["common_config"]["activities"].remove("ProfilerActivity.CPU")
    path.write_text(json.dumps(info))
    [device] = read_devices(ascendql.analyze(capture, tmp_path / "out", emit="parquet").out)
    assert summarize(device, "en").bottleneck.endswith("25.908ms\npercentage of free time exceed the threshold 10%. \n")


@pytest.mark.parametrize("case", ["fa_pa_mc2", "rdma", "sqe_names"])
def test_edited_captures(shared, tmp_path, case):
    answer = read_answer(shared, f"pytorch-db-level2/rank0/edited/{case}.json")
    capture = writable_copy(real(shared, "pytorch-db-level2"), tmp_path / "rank0_ascend_pt")
    edit(next(capture.rglob("ascend_pytorch_profiler*.db")), answer["edit_sql"])
    [device] = read_devices(ascendql.analyze(capture, tmp_path / "out", emit="parquet").out)
    check(device, answer, (*PARENTS, *CLASSES, *(COPIES if case == "sqe_names" else ())))
    theirs = answer["disaggregate"]
    assert device.figures["vendor_wait_ns"] == round(theirs["communication_time_disaggregate"]["wait_time_ms"] * 1e6)
    for name, count in theirs["computing_num_disaggregate"].items():
        assert device.figures[name.replace("page_", "paged_").replace("_num", "_count")] == count


def test_a_bare_capture_gives_the_times_of_its_source(shared, analysed):
    query = "SELECT e2e_ns, computing_ns, uncovered_ns, wait_ns, sdma_ns, tensor_move_ns FROM overall"
    bare = analysed(shared / "captures/made/cnn-replayed")
    assert rows(bare, query) == rows(analysed(real(shared, "pytorch-db-level2")), query)
    assert rows(bare, "SELECT class_basis, conv_ns, matmul_ns FROM overall") == [("op_type", 1_815_739, 1_041_501)]


@pytest.mark.parametrize("run", [*RUNS[2:], "pytorch-text-cann9", "pytorch-4ranks-partial"])
def test_steps_give_the_frameworks_step_table(shared, analysed, run):
    columns = "Step", "Computing", "Communication(Not Overlapped)", "Communication", "Bubble", "Preparing", "Stage"
    ours = "step_id * 1000, computing_ns, uncovered_ns, communication_ns, bubble_ns, preparing_ns, stage_ns"
    tables = sorted((shared / "captures/real" / run).rglob("step_trace_time.csv"))
    assert tables
    for table in tables:
        found = rows(analysed(table.parents[1]), f"SELECT {ours} FROM step_overall ORDER BY step_id")
        for mine, theirs in zip(found, read_csv(table), strict=True):
            expected = [1000 * float(theirs[column]) for column in columns]
            assert mine[:4] == pytest.approx(expected[:4], abs=1)
            # The framework's bubble misses the waiting in batchSendRecv, which only the pipeline has.
            assert (expected[4], mine[4] != 0) == (0, run == "pytorch-4ranks-partial")
            # The framework takes these two from instants that it has rounded to 0.25 us.
            assert mine[5] == pytest.approx(expected[5], abs=500)
        # In a text export, the Stage of any other step also has the gap up to the next step's first kernel.
        assert mine[6] + (mine[4] or 0) == pytest.approx(expected[6], abs=500)
