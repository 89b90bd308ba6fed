import csv
import json
import statistics
from decimal import Decimal

import pytest

from ascendql import AscendqlError
from ascendql.answers.top import Selection, top_kernels
from support.results import read_csv, rows

NZ = "FRACTAL_NZ"
MULTIPLICATIONS = [
    # op_type, inputs, their formats, output, its format, batch x m x n x k
    ("MatMulV2", "32,100;100,7", "ND;ND", "32,7", "ND", 32 * 7 * 100),
    ("MatMulV2", "32,100;7,100;7", "FORMAT_ND;FORMAT_ND;FORMAT_ND", "32,7", "FORMAT_ND", 32 * 7 * 100),
    ("MatMulV3", "100,32;100,7", "ND;ND", "32,7", "ND", 32 * 7 * 100),
    ("MatMul", "100,32;7,100", None, "32,7", None, 32 * 7 * 100),
    ("MatMulV3", "32,100;32,100", "ND;ND", "100,100", "ND", 100 * 100 * 32),
    ("MatMulV3", "32,100;32,100", "ND;ND", "32,32", "ND", 32 * 32 * 100),
    ("BatchMatMulV2", "2,3,32,100;100,7", "ND;ND", "2,3,32,7", "ND", 6 * 32 * 7 * 100),
    ("BatchMatMulV2", "2,1,32,100;1,3,7,100", "ND;ND", "2,3,32,7", "ND", 6 * 32 * 7 * 100),
    ("MatMulV2", "8,4,16,16;2,4,16,16", f"{NZ};{NZ}", "2,8,16,16", NZ, 128 * 32 * 64),
    ("MatMulV2", "30,100;7,63,16,16", f"ND;FORMAT_{NZ}", "30,1000", "ND", 30 * 1000 * 100),
    ("BatchMatMul", "5,4,2,16,16;5,3,4,16,16", f"{NZ};{NZ}", "5,3,2,16,16", NZ, 5 * 32 * 48 * 64),
    ("QuantBatchMatmulV3", "1,128;8,8,16,32;256", f"ND;{NZ};ND", "1,256", "ND", 256 * 128),
    ("MatMulV2", "-1,100;100,7", "ND;ND", "-1,7", "ND", None),
    ("BatchMatMul", "-1,32,100;100,7", "ND;ND", "-1,32,7", "ND", None),
    ("MatMulV2", "32,100;99,7", "ND;ND", "32,7", "ND", None),
    ("MatMulV2", "32,100;100,7", "ND;ND", None, None, None),
    ("MatMulV2", "32,x;", "ND;ND", "32,7", "ND", None),
    ("MatMulV2", "4,4,16,16;4,4,16,16", "FRACTAL_Z;FRACTAL_Z", "4,4,16,16", "FRACTAL_Z", None),
    ("MatMulV2", "9999999999,9999999999;9999999999,9", "ND;ND", "9999999999,9", "ND", None),
    ("GroupedMatmul", "32,100;8,100,7", "ND;ND", "32,7", "ND", None),
    ("Add", "32,32;32,32", "ND;ND", "32,32", "ND", None),
]


def test_operations_follow_from_shapes_and_formats(run_stage):
    columns = ("op_type", "input_shapes", "input_formats", "output_shapes", "output_formats")
    operators = [dict(zip(columns, case, strict=False), operator_id=n) for n, case in enumerate(MULTIPLICATIONS)]
    found = run_stage("operator_work", columns="flops", order="operator_id", operators=operators)
    assert found == [(case[-1] and 2 * case[-1],) for case in MULTIPLICATIONS]


def test_a_group_is_limited_by_the_pipe_that_limits_most_of_its_time(run_stage):
    kernels = [
        {"duration_ns": 10, "bound_pipe": "scalar", "bound_ratio": 0.9, "flops": 1000},
        {"duration_ns": 20, "bound_pipe": "scalar", "bound_ratio": 0.9, "flops": 1000},
        {"duration_ns": 70, "bound_pipe": "mac", "bound_ratio": 0.5, "flops": 298_000},
        {"duration_ns": 200},
        {"duration_ns": 9999, "bound_pipe": "vec", "bound_ratio": 1, "is_warmup": True},
    ]
    columns = "count, total_ns, share, min_ns, median_ns, max_ns, bound_pipe, bound_ratio, tflops"
    assert run_stage("kernel_stats", columns=columns, kernels=kernels) == [(4, 300, 1, 10, 45, 200, "mac", 0.5, 3)]


def test_figures_equal_those_of_the_standard_library(made, analysed):
    out = analysed(made())
    found = top_kernels(out, "shape").rows
    durations = rows(
        out, "SELECT op_type, core_type, input_shapes, list(duration_ns) FROM kernels WHERE NOT is_warmup GROUP BY ALL"
    )
    expected = {tuple(row[:3]): row[3] for row in durations}
    assert len(found) == len(expected) > 20
    for row in found:
        times = expected[row["op_type"], row["core_type"], row["input_shapes"]]
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]
        assert (row["count"], row["total_ns"]) == (len(times), sum(times))
        assert (row["median_ns"], row["p95_ns"]) == pytest.approx((statistics.median(times), p95), abs=1)
    assert [row["total_ns"] for row in found] == sorted(map(sum, expected.values()), reverse=True)


@pytest.mark.parametrize(
    "capture",
    [
        "310b-addcmul",
        "310b-scattermax",
        "910b-eye",
        "pytorch-text-cann9",
        "pytorch-text-level2/rank0_ascend_pt",
        "pytorch-text-level2/rank1_ascend_pt",
        "pytorch-4ranks-partial/rank_0_ascend_pt",
        "pytorch-4ranks-partial/rank_2_ascend_pt",
    ],
)
def test_totals_by_type_equal_the_vendors(shared, analysed, capture):
    folder = shared / "captures/real" / capture
    theirs = {(row["OP Type"], row["Core Type"]): row for row in read_csv(min(folder.rglob("op_statistic*.csv")))}
    ours = {(row["op_type"], row["core_type"]): row for row in top_kernels(analysed(folder)).rows}
    assert ours.keys() == theirs.keys()
    for key, row in ours.items():
        assert row["count"] == int(theirs[key]["Count"])
        # The vendor sums fractions of a nanosecond, and rounds last.
        assert abs(row["total_ns"] - Decimal(theirs[key]["Total Time(us)"]) * 1000) <= row["count"]


@pytest.mark.parametrize("by", ["name", "operator", "module"])
def test_every_grouping_covers_all_kernel_time(made, analysed, by):
    out = analysed(made(form="unified"))
    found = top_kernels(out, by).rows
    assert [(sum(row["total_ns"] for row in found),)] == rows(
        out, "SELECT sum(duration_ns) FROM kernels WHERE NOT is_warmup"
    )
    assert sum(row[by] is not None for row in found) > 1


def test_real_convolutions_are_found_under_their_operator(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt")
    by_operator = {row["operator"]: row["total_ns"] for row in top_kernels(out, "operator").rows}
    by_type = {row["op_type"]: row["total_ns"] for row in top_kernels(out, "type").rows}
    assert by_operator["aten::_convolution"] >= by_type["Conv2D"] > 0


def test_a_selection_narrows_the_kernels(made, analysed):
    out = analysed(made("two-devices"))
    found = top_kernels(out, selection=Selection(step_id=2, device_id=1)).rows
    expected = rows(out, "SELECT sum(duration_ns) FROM kernels WHERE step_id = 2 AND device_id = 1")
    assert [(sum(row["total_ns"] for row in found),)] == expected
    with pytest.raises(AscendqlError, match=r"no kernel with step_id 99\. Its kernels have step_id 1, 2"):
        top_kernels(out, selection=Selection(step_id=99))


def test_what_was_not_collected_names_the_option_that_collects_it(made, analysed):
    out = analysed(made("level0"))
    fallback = top_kernels(out)
    assert fallback.by == "name"
    assert "Level1" in fallback.notes[0]
    assert "aic_metrics" in fallback.notes[1]
    for by, option in (("type", "Level1"), ("shape", "Level1"), ("operator", "CPU"), ("module", "with_stack")):
        with pytest.raises(AscendqlError, match=option):
            top_kernels(out, by)
    assert top_kernels(analysed(made())).notes == []


def test_programs_get_every_row_in_plain_numbers_and_people_a_table(made, analysed, cli):
    out = analysed(made())
    expected = top_kernels(out, "shape").rows
    assert json.loads(cli("top", out, "--by", "shape", "--format", "json").stdout) == expected
    lines = cli("top", out, "--by", "shape", "--format", "csv", "--limit", 2).stdout.splitlines()
    assert [int(row["total_ns"]) for row in csv.DictReader(lines)] == [row["total_ns"] for row in expected[:2]]
    table = cli("top", out, "--limit", 3)
    assert len(table.stdout.splitlines()) == 5
    assert "TFLOPS" in table.stdout
    assert "--limit shows more" in table.stderr
    assert cli("top", out, "--rank", 77).returncode == 2
