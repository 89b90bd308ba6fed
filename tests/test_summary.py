"""`ascendql summary`, `summary.json` and `--benchmark`."""

import json
import shutil

import pytest

import ascendql
from ascendql.answers.summary import Device, read_devices, summarize
from support.results import unfolded, writable_copy


def written(out):
    return json.loads((out / "summary.json").read_bytes())


def durations(summary):
    return {row[0].removeprefix("    -- "): row[1] for row in summary["rows"]}


@pytest.fixture(scope="module")
def figures(made, analysed):
    """figures(computing, uncovered, free) is a device with these times, in ms."""
    [device] = read_devices(analysed(made()))

    def make(*times, **more):
        ns = [round(ms * 1e6) for ms in (*times, sum(times))]
        return device.figures | dict(zip(("computing_ns", "uncovered_ns", "free_ns", "e2e_ns"), ns, strict=True)) | more

    return make


@pytest.mark.parametrize(
    ("lang", "warning"),
    [("en", "percentage of free time exceed the threshold 10%."), ("zh", "空闲时间的百分比超过了阈值的10%。")],
)
def test_free_time_above_a_tenth_is_a_warning_under_minimal_profiling_only(figures, lang, warning):
    def text(free, is_minimal):
        return summarize(Device(figures(80, 10, free, is_minimal=is_minimal)), lang).bottleneck

    assert text(10.001, True).endswith(f"10.001ms\n{warning} \n")
    assert warning not in text(10, True)
    assert warning not in text(50, False)


def test_only_parents_that_exceed_the_benchmark_get_a_line(figures):
    summary = summarize(Device(figures(11, 5.0004, 1), figures(10, 5, 2, conv_ns=None)), "en")
    assert summary.bottleneck == (
        "The Model E2E Time is 17.0ms.\n    -- Computing Time is 11.0ms\n    -- Uncovered Communication Time is 5.0ms\n"
        "    -- Free Time is 1.0ms\n \nComputing Time exceeds the benchmark by 10.00%\n \n"
    )
    differences = {row[0]: row[3] for row in summary.rows}
    assert (differences["Computing Time"], differences["Free Time"]) == ("1.000", "-1.000")
    assert differences["    -- Conv"] == "N/A"


@pytest.mark.parametrize(
    ("changed", "note"),
    [
        ({"paged_attention_ns": 2_000_000}, "Paged Attention takes 2.000 ms"),
        ({"vendor_wait_ns": 6_000}, "vendor's tools give a Wait of 0.006 ms"),
        ({"unsplit_ns": 1_000_000}, "1.000 ms of uncovered communication is in neither"),
        ({"lead_in_ns": 3_000_000}, "begins 3.000 ms before the first task"),
        ({"lead_in_ns": None}, "An earlier release"),
    ],
)
def test_a_time_that_has_no_row_is_pointed_out(figures, changed, note):
    plain = figures(9, 5, 1, wait_ns=4_000_000, vendor_wait_ns=3_900_000, lead_in_ns=100_000)
    assert note in " ".join(summarize(Device(plain | changed), "en").notes)
    assert note[-12:] not in " ".join(summarize(Device(plain), "en").notes)


def test_what_level_0_cannot_tell_is_not_zero(made, analysed):
    [summary] = written(analysed(made("level0")))
    unknown = {label for label, ms in durations(summary).items() if ms == "N/A"}
    assert unknown == {"Flash Attention", "Conv", "Matmul", "Wait", "Transmit"}
    assert summary["class_basis"] == "task_type"
    assert any("approximate" in note for note in summary["notes"])


def test_a_capture_without_kernels_says_so(capture, tmp_path, cli):
    for table in (capture / "device_0/sqlite").glob("*.db"):
        if table.name != "step_trace.db":
            table.unlink()
    done = cli("analyze", capture, "-o", tmp_path / "out", "--emit", "report")
    [summary] = written(tmp_path / "out")
    assert "no kernels" in summary["bottleneck"]
    assert "no kernels" in done.stdout
    assert set(durations(summary).values()) == {"N/A"}
    assert "No kernels were recorded" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_a_trace_that_was_cut_off_is_not_summarised_in_silence(made, tmp_path):
    capture = writable_copy(made(form="text"), tmp_path / "cut_ascend_pt")
    [trace] = capture.rglob("trace_view.json")
    trace.write_bytes(trace.read_bytes()[:-5000])
    out = ascendql.analyze(capture, tmp_path / "out", emit="report").out
    assert "cut off" in written(out)[0]["notes"][0]
    first_section = (out / "report.html").read_text(encoding="utf-8").partition("</section>")[0]
    assert "The data has flaws" in first_section
    assert "The trace was cut off" in first_section


def test_the_command_prints_what_analyze_wrote(made, analysed, cli):
    out = analysed(made())
    assert json.loads(cli("summary", out, "--format", "json").stdout) == written(out)
    table = cli("summary", out, "--lang", "zh", "--benchmark", out).stdout
    assert "整网耗时分析" in table
    assert "Diff Duration(ms)" in table
    assert len(cli("summary", out, "--format", "csv").stdout.splitlines()) == 1 + 14


def test_a_missing_benchmark_is_a_warning_and_an_unreadable_one_an_error(made, analysed, cli, tmp_path):
    out = analysed(made())
    missing = cli("summary", out, "--benchmark", tmp_path / "gone", "--format", "json")
    assert (missing.returncode, json.loads(missing.stdout)) == (0, written(out))
    assert "gone does not exist" in unfolded(missing.stderr)
    unreadable = cli("summary", out, "--benchmark", tmp_path)
    assert (unreadable.returncode, unreadable.stdout) == (2, "")
    assert "the benchmark cannot be read" in unreadable.stderr


def test_devices_pair_by_rank_or_one_against_one(made, analysed):
    two = analysed(made("two-devices"))
    assert [device.benchmark["device_id"] for device in read_devices(two, two)] == [0, 1]
    assert [device.is_unpaired for device in read_devices(two, analysed(made()))] == [True, True]
    [device] = read_devices(analysed(made(rank=1)), analysed(made()))
    assert (device.figures["rank"], device.benchmark["rank"]) == (1, 0)


def test_a_rerun_follows_the_benchmark(made, analysed, tmp_path):
    out, benchmark = tmp_path / "out", tmp_path / "benchmark"

    def run(**options):
        ascendql.analyze(made(), out, emit="parquet", **options)
        return written(out)[0]["rows"][0][3:]

    assert run() == []
    writable_copy(analysed(made()), benchmark)
    assert run(benchmark=benchmark) == ["0.000"]
    stamp = (out / "summary.json").stat().st_mtime_ns
    run(benchmark=benchmark)
    assert (out / "summary.json").stat().st_mtime_ns == stamp
    shutil.rmtree(benchmark)
    writable_copy(made(kernel_scale=0.5), benchmark)
    assert float(*run(benchmark=benchmark)) > 10
    with pytest.raises(ascendql.AscendqlError, match="the benchmark cannot be read"):
        run(benchmark=benchmark.parent / "out/parquet")
    assert len(written(out)[0]["headers"]) == 4
