import csv
import json
import shutil

import pytest

import ascendql
from ascendql.answers.compare import Comparison, Pair
from ascendql.answers.gate import judge, parse_metrics, parse_percent
from ascendql.answers.pairs import Device
from ascendql.comparison import compare
from ascendql.demo import generate, training
from support.needs import ROOT
from support.results import edit, read_csv, rows, writable_copy


def gate(base, new, metric="computing", **options):
    return judge(compare(base, new, **options), metric, 5).status


def changes(run_stage, base, new, columns, section="type"):
    """Each side is a list of steps, and each step gives the duration of its kernels by type."""
    steps, kernels = [], []
    for side, its_steps in (("base", base), ("new", new)):
        for step_id, durations in enumerate(its_steps):
            where = {"capture_id": side, "step_id": step_id}
            steps.append(where | {"computing_ns": sum(durations.values())})
            kernels += [where | {"op_type": op_type, "duration_ns": ns} for op_type, ns in durations.items()]
    devices = [{"pair": 0, "side": side, "capture_id": side} for side in ("base", "new")]
    tables = {"compared_devices": devices, "step_overall": steps, "steps": [], "overall": [], "kernels": kernels}
    return run_stage("compared_changes", columns=columns, where=f"section = '{section}'", **tables)


def test_sides_with_more_steps_or_an_empty_one_are_compared_per_step(run_stage):
    found = changes(run_stage, [{"Add": 100}], [{"Add": 100}] * 3 + [{}], "base_ns, new_ns, new_total_ns, status")
    assert found == [(100, 100, 300, "same")]


def test_the_spread_over_steps_tells_noise_from_change(run_stage):
    base = [{"Jumpy": ns, "Steady": 100, "Old": 8} for ns in (100, 200, 300)]
    new = [{"Jumpy": ns, "Steady": 110} for ns in (150, 250, 350)]
    new[0]["Rare"] = 30
    assert changes(run_stage, base, new, "op_type, status, change_ns, base_spread_ns, new_spread_ns") == [
        ("Jumpy", "noise", 50, 100, 100),
        ("Old", "gone", -8, 0, None),
        ("Rare", "new", 10, None, 17),
        ("Steady", "slower", 10, 0, 0),
    ]


def test_a_figure_that_was_not_measured_is_unknown_and_not_zero(run_stage):
    found = changes(run_stage, [{"Add": 100}], [{"Add": 135}], "name, status, change_percent", "figure")
    assert ("computing", "slower", 35) in found
    assert ("free", "unknown", None) in found


def test_the_gate_passes_noise_and_speed_ups_and_fails_slow_kernels(made, analysed):
    base, slow = analysed(made()), analysed(made(kernel_scale=1.35))
    assert gate(base, analysed(made(seed=2))) == "passed"
    assert gate(base, slow) == "failed"
    assert gate(base, slow, "step") == "failed"
    assert gate(slow, base) == "passed"


def changed(**figures):
    """A comparison of one pair, from the change in percent and the status of `computing` and `e2e`."""
    rows = [
        {"name": name, "new_ns": 1, "change_percent": by, "status": status} for name, (by, status) in figures.items()
    ]
    device = Device("capture", 0, 0)
    return Comparison([Pair(device, device, 3, 3, True, {"figure": rows})], [], [])


@pytest.mark.parametrize(
    ("change", "status", "verdict"),
    [(5, "slower", "passed"), (5.01, "slower", "failed"), (4, "noise", "passed"), (40, "noise", "inconclusive")],
)
def test_the_gate_fails_only_a_change_that_is_over_the_limit_and_no_noise(change, status, verdict):
    assert judge(changed(computing=(change, status), e2e=(0, "same")), "computing", 5).status == verdict


def test_the_default_gate_says_that_the_step_grew_and_was_not_judged():
    doubled = changed(computing=(0, "same"), e2e=(100, "slower"))
    verdict = judge(doubled, "computing", 5)
    assert verdict.status == "passed"
    assert "The step of rank 0 grew by 100.00% and was not judged: --metric both" in verdict.reason
    assert "not judged" not in judge(doubled, "computing", 100).reason
    both = judge(doubled, "both", 5)
    assert (both.status, "not judged" in both.reason) == ("failed", False)
    assert both.reason.index("step time") < both.reason.index("computing time")


def test_both_metrics_can_be_named_in_three_ways():
    for given in ("both", "step, computing", ["step", "computing"]):
        assert parse_metrics(given) == ["computing", "step"]
    with pytest.raises(ascendql.AscendqlError, match="'e2e' is none of them"):
        parse_metrics("e2e")


def test_a_data_loader_that_is_100_ms_slower_fails_the_step_gate_alone(made, analysed, tmp_path, monkeypatch):
    def prepare_slowly(device, *arguments, prepare=training.prepare):
        with device.observer.within(*training.operators(training.DATA_LOADER)):
            device.now += 100_000_000
        prepare(device, *arguments)

    base = analysed(made(form="unified"))
    monkeypatch.setattr(training, "prepare", prepare_slowly)
    comparison = compare(base, generate(tmp_path, "train", form="unified"))
    assert comparison.pairs[0].figure("step")["change_ns"] == pytest.approx(100_000_000, rel=0.01)
    assert judge(comparison, "step", 5).status == "failed"
    default = judge(comparison, "computing", 5)
    assert (default.status, "was not judged" in default.reason) == ("passed", True)


def test_a_result_of_release_1_0_equals_the_same_capture_analysed_today(made, analysed, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/result-format-1.tar.xz", tmp_path, filter="data")
    today = analysed(made(form="unified", ranks=2, slow_rank=1, tasks=200), emit="parquet")
    assert rows(today, "SELECT max(lead_in_ns) > 0 FROM step_overall") == [(True,)]
    comparison = compare(tmp_path / "out", today, rank=0)
    statuses = {row["name"]: row["status"] for row in comparison.pairs[0].changes["figure"]}
    assert [statuses[name] for name in ("e2e", "free", "transmit")] == ["same", "same", "unknown"]
    assert "only the new side has a ledger" in comparison.warnings[0]


def test_one_slow_rank_fails_the_gate_and_a_missing_one_leaves_it_open(made, analysed, tmp_path):
    base = ascendql.analyze([made(), made(rank=1)], tmp_path / "base", emit="parquet").out
    new = ascendql.analyze([made(), made(rank=1, slow_rank=1)], tmp_path / "new", emit="parquet").out
    verdict = judge(compare(base, new), "computing", 5)
    assert verdict.status == "failed"
    assert "rank 1" in verdict.reason
    assert gate(base, new, rank=0) == "passed"
    assert gate(base, analysed(made())) == "inconclusive"
    assert gate(analysed(made()), base) == "inconclusive"
    assert gate(base, analysed(made()), rank=0) == "passed"
    assert gate(base, new, rank=7) == "inconclusive"


def test_a_whole_capture_is_not_judged_against_one_step(made, analysed, capture):
    edit(next(capture.glob("device_*/sqlite/step_trace.db")), "DELETE FROM step_trace_data; DELETE FROM StepTime")
    next(capture.glob("device_*/sqlite/trace.db")).unlink()
    comparison = compare(capture, analysed(made()))
    assert comparison.pairs[0].figure("computing")["change_percent"] < -70
    assert judge(comparison, "computing", 5).status == "inconclusive"
    assert "marks no steps" in comparison.warnings[0]


def test_computing_outside_the_steps_is_pointed_out(made, analysed, capture):
    database = next(capture.glob("device_*/sqlite/step_trace.db"))
    edit(database, "DELETE FROM step_trace_data WHERE index_id > 2; DELETE FROM StepTime WHERE index_id > 2")
    [warning] = compare(analysed(made()), capture).warnings
    assert "of a device's computing lies outside its steps" in warning


def test_level_0_is_matched_by_name_with_a_warning(made, analysed):
    comparison = compare(analysed(made()), analysed(made("level0")))
    [pair] = comparison.pairs
    assert not pair.changes["type"]
    assert {row["status"] for row in pair.changes["name"]} == {"same"}
    assert "level 1 against 0" in comparison.warnings[0]


def test_real_rows_agree_with_the_vendors_and_lead_with_the_largest_change(shared, analysed):
    base, new = (analysed(shared / f"captures/real/pytorch-text-level2/rank{rank}_ascend_pt") for rank in (1, 0))
    comparison = compare(base, new)
    found = comparison.pairs[0].changes["type"]
    expected = read_csv(shared / "expected/real/pytorch-text-level2/rank0/compare_kernels.csv")
    ours = {(row["op_type"], row["core_type"]): row for row in found}
    assert len(ours) == len(expected)
    for theirs in expected:
        row = ours[theirs["kernel_type"], theirs["core_type"]]
        assert 1 + row["change_percent"] / 100 == pytest.approx(float(theirs["total_ratio"]), abs=2e-4)
        for side, prefix in (("base", "base_rank1"), ("new", "comparison_rank0")):
            assert row[f"{side}_count"] == int(theirs[f"{prefix}_calls"])
            for figure in ("total", "min", "max"):
                expected_ns = float(theirs[f"{prefix}_{figure}_us"]) * 1000
                assert row[f"{side}_{figure}_ns"] == pytest.approx(expected_ns, abs=row[f"{side}_count"])
    assert (found[0]["op_type"], round(found[0]["change_ns"], -2)) == ("TransData", -25_300)
    assert comparison.warnings == []


def test_one_real_job_at_two_levels_passes_the_default_gate(shared, analysed):
    base, new = (analysed(shared / f"captures/real/pytorch-text-level{level}/rank0_ascend_pt") for level in (0, 2))
    comparison = compare(base, new)
    assert judge(comparison, "computing", 5).status == "passed"
    assert judge(comparison, "step", 5).status == "failed"
    assert comparison.pairs[0].figure("computing")["change_percent"] == pytest.approx(0.5, abs=0.05)
    # From 116.2 ms and a lead-in of 19.4 to 129.9 and 17.5.
    assert comparison.pairs[0].figure("step")["change_percent"] == pytest.approx(8.7, abs=0.1)
    assert "level 0 against 2" in comparison.warnings[0]


def test_the_command_takes_a_capture_and_prints_for_people_and_programs(made, analysed, cli):
    base, slow = analysed(made()), made(kernel_scale=1.35)
    table = cli("compare", base, slow, "--fail-over", "5%")
    assert table.returncode == 1
    assert table.stdout.splitlines()[-1].startswith("gate failed: computing time per step of rank 0 changed by +3")
    passed = cli("compare", base, analysed(slow), "--fail-over", "50%", "--metric", "both", "--format", "json")
    [pair] = json.loads(passed.stdout)
    assert (passed.returncode, pair["gate"]["status"]) == (0, "passed")
    sizes = [abs(row["change_ns"]) for row in pair["shapes"]]
    assert sizes == sorted(sizes, reverse=True)
    ungated = cli("compare", base, analysed(slow), "--format", "csv")
    assert ungated.returncode == 0
    assert {row["section"] for row in csv.DictReader(ungated.stdout.splitlines())} == {"figure", "type", "shape"}


@pytest.mark.parametrize("damage", ["absent", "no tasks", "cut parquet"])
def test_an_empty_or_unreadable_side_does_not_pass(made, analysed, capture, cli, tmp_path, damage):
    side = tmp_path / "side"
    if damage == "no tasks":
        for database in capture.glob("device_*/sqlite/*.db"):
            if database.name != "step_trace.db":
                database.unlink()
        ascendql.analyze(capture, side, emit="parquet")
    elif damage == "cut parquet":
        shutil.copytree(analysed(made()), side)
        next(side.glob("parquet/overall/*.parquet")).write_bytes(b"PAR1")
    gated = cli("compare", analysed(made()), side, "--fail-over", "5%")
    assert gated.returncode == 1
    assert "inconclusive" in gated.stdout
    assert cli("compare", side, analysed(made())).returncode == 2


def test_a_side_whose_trace_was_cut_off_is_named_and_does_not_pass(made, analysed, cli, tmp_path):
    whole = made(form="text")
    side = writable_copy(whole, tmp_path / whole.name)
    trace = next(side.rglob("trace_view.json"))
    trace.write_bytes(trace.read_bytes()[: trace.stat().st_size * 9 // 10])
    gated = cli("compare", analysed(whole), side, "--fail-over", "5%")
    assert (gated.returncode, "inconclusive" in gated.stdout) == (1, True)
    assert "trace_view.json was cut off" in " ".join(gated.stderr.split())


def test_a_limit_is_a_percentage():
    assert [parse_percent(text) for text in ("5%", "2.5 %", "0")] == [5, 2.5, 0]
    for text in ("", "-5%", "nan", "five", "5%%"):
        with pytest.raises(ascendql.AscendqlError, match="such as 5%"):
            parse_percent(text)
