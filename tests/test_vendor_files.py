"""csv/ and timeline.json against the vendor's own answers."""

from decimal import Decimal

import pytest

from support.results import read_csv
from support.vendor_files import assert_same_csv, assert_same_timeline

KINDS = ("op_summary", "op_statistic", "task_time", "api_statistic", "step_trace", "aicpu", "aicpu_mi")
EMIT = "csv,msprof-json"
# The framework works these out from instants held as doubles, which are 0.25 us apart.
FRAMEWORK_TOLERANCES = {
    "kernel_details.csv": {"Wait Time(us)": 0.5},
    "step_trace_time.csv": {"Stage": 0.5, "Preparing": 0.5},
}
SECOND_ITERATION = {"model_id": 1, "iteration_id": 2}
CASES = {
    **{
        name: (f"made/{name}", f"made/{name}", {})
        for name in ("train", "level0", "graph", "mixed", "two-devices", "cnn-replayed")
    },
    "train-exported": ("made/train-exported", "made/train", {}),
    "graph-cut": ("made/graph", "made/graph/model1-iter2", SECOND_ITERATION),
    "mixed-cut": ("made/mixed", "made/mixed/model1-iter2", SECOND_ITERATION),
    **{name: (f"real/{name}", f"real/{name}", {}) for name in ("310b-addcmul-reparsed", "910b-eye-reparsed")},
}


@pytest.fixture(params=CASES)
def case(request, samples, analysed):
    capture, answers, options = CASES[request.param]
    return analysed(samples.capture(capture), emit=EMIT, **options), samples.answers(answers)


@pytest.mark.parametrize("kind", KINDS)
def test_csv_equals_the_vendors(case, kind):
    out, answers = case
    ours = list(out.glob(f"csv/*/{kind}.csv"))
    assert len(ours) == (answers / f"{kind}.csv").exists()
    for path in ours:
        assert_same_csv(path, answers / f"{kind}.csv")


def test_timeline_equals_the_vendors(case):
    out, answers = case
    (ours,) = out.glob("msprof-json/*/timeline.json")
    # That host had been up for 207 days, where the doubles in which the vendor holds microseconds are 4 ns apart.
    assert_same_timeline(ours, answers / "timeline.json", host_noise_ns=2 if "910b-eye" in answers.name else 1)


@pytest.mark.quick
def test_shared_match_equals_the_unchanged_vendors(samples, analysed):
    (ours,) = analysed(samples.capture("made/train"), emit="csv", aicpu_match="shared").glob("csv/*/aicpu.csv")
    assert_same_csv(ours, samples.answers("made/train") / "aicpu.shared.csv")
    assert [row["Node"] for row in read_csv(ours)] != [
        row["Node"] for row in read_csv(samples.answers("made/train") / "aicpu.csv")
    ]


@pytest.mark.parametrize(
    "folder", ["text-level0/rank0_*", "text-level2/rank0_*", "text-cann9/*_pt", "4ranks-partial/rank_2_*"]
)
def test_the_frameworks_files_equal_those_of_a_real_capture(shared, analysed, folder):
    (capture,) = shared.glob(f"captures/real/pytorch-{folder}")
    (ours,) = analysed(capture).glob("csv/*")
    for name, tolerances in FRAMEWORK_TOLERANCES.items():
        got, wanted = read_csv(ours / name), read_csv(capture / "ASCEND_PROFILER_OUTPUT" / name)
        assert list(got[0]) == list(wanted[0])
        for row, their_row in zip(got, wanted, strict=True):
            for title, cell in row.items():
                if cell != their_row[title].replace("HCCL", "COMMUNICATION"):
                    assert abs(Decimal(cell) - Decimal(their_row[title])) <= tolerances.get(title, 0.00101), (
                        title,
                        row,
                    )
