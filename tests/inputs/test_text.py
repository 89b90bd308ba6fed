"""The text export: exact times, files as people save them, and files that were cut off."""

import csv
import gzip
import io
import json
import re

import pytest

from ascendql.capture.jsonfile import MAX_EVENT_BYTES
from ascendql.errors import CaptureError
from support.records import read_records
from support.results import writable_copy

START_NS = 1736412474730135221
TABLE = [
    [
        "Step Id",
        "Name",
        "Type",
        "Accelerator Core",
        "Start Time(us)",
        "Duration(us)",
        "Input Shapes",
        "aic_mac_time(us)",
    ],
    ["5", "矩阵, 'a'", "MatMul", "AI_CORE", "1736412474730135.221\t", "55.161", '"2,3;3,4"', "1.5"],
    ["5", "Add", "Add", "AI_VECTOR_CORE", "1736412474730235.030\t", "0.700", '"8"', "N/A"],
]
LISTED = [(START_NS, "矩阵, 'a'", 55.161, '"2,3;3,4"', [1.5]), (1736412474730235030, "Add", 0.7, '"8"', [None])]
EVENTS = [
    {"name": '矩阵 }, {"ph": ]', "pid": 1, "tid": 2, "ts": "1736412474730135.221", "dur": 5.5, "ph": "X",
     "args": {"Task Type": "AI_CORE", "list": [1]}},
    {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "Ascend Hardware"}},
]  # fmt: skip
TRACE = json.dumps(EVENTS, ensure_ascii=False)


def table(rows=TABLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(folder, name, content):
    path = folder / "a [1] 'x=100%' 数据" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_table(path):
    found = read_records(path, src_csv_kernels="start_ns, name, duration_us, input_shapes, counters", src_notes="code")
    return found["src_csv_kernels"], {code for (code,) in found["src_notes"]} - {"no_trace"}


def read_trace(path):
    found = read_records(path, src_trace="ts_ns, name", src_notes="code")
    return found["src_trace"][0], {code for (code,) in found["src_notes"]}


RESAVED_TABLES = {
    "as written": table(),
    "bom": table().encode("utf-8-sig"),
    "lf": table(lineterminator="\n"),
    "semicolons": table(delimiter=";"),
    "utf-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "tabs stripped": table().replace("\t", ""),
    "blank rows": table([TABLE[0], [], TABLE[1], [""] * 8, ["  "], TABLE[2], []]),
    "own columns": table([[f"{number}", *row, "Notes"] for number, row in enumerate(TABLE)]),
    "spaces in titles": table([[title.replace("_", " ").title() for title in TABLE[0]], *TABLE[1:]]),
    "padded cells": table([[f" {cell}" for cell in row] for row in TABLE]),
    "title above": "Kernels, run 7\n\n" + table(),
    "sep line": "sep=;\n" + table(delimiter=";"),
    "units and totals": table(
        [TABLE[0], ["", "", "", "", "us", "us", "", "us"], *TABLE[1:], ["Total", *[""] * 4, "55.9"]]
    ),
    "decimal commas": re.sub(r"(\d)\.(\d)", r"\1,\2", table(delimiter=";")),
    "decimal commas but in times": re.sub(r"(\d)\.(\d+[;\r])", r"\1,\2", table(delimiter=";")),
    "full-width brackets": table().replace("(us)", " \uff08\u03bcs\uff09"),
    "n/a": table().replace("N/A", "n/a"),
    "no unit": table().replace("Start Time(us)", "Task Start Time"),
    "whole numbers as floats": table().replace("\n5,", "\n5.0,"),
    "exponents": table().replace("1736412474730135.221", "1.736412474730135221E+15").replace("55.161", "5.5161E+01"),
}


@pytest.mark.parametrize("variant", RESAVED_TABLES)
def test_a_resaved_table_gives_the_same_rows(tmp_path, variant):
    assert read_table(saved(tmp_path, "k.csv", RESAVED_TABLES[variant])) == (LISTED, set())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table()[:-20], "cut off"),
        ("", "no column Name.*empty"),
        (table().replace("Duration", "Length"), r"no column Duration\(us\)\."),
    ],
)
def test_a_cut_table_or_another_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(CaptureError, match=rf"k\.csv.*{cause}"):
        read_table(saved(tmp_path, "k.csv", content))


def test_thousands_separators_and_percent_signs_are_read(tmp_path):
    header = [*TABLE[0], "aic_total_cycles", "aic_mac_ratio", "cube_utilization(%)"]
    row = [*TABLE[1][:5], "1,055.161", *TABLE[1][6:], "1,234,567", "65.8%", "65.8%"]
    found = read_records(
        saved(tmp_path, "k.csv", table([header, row])), src_csv_kernels="duration_us, counters, cube_utilization"
    )
    assert found["src_csv_kernels"] == [(1055.161, [1.5, 1234567, pytest.approx(0.658)], 65.8)]


@pytest.mark.parametrize(
    ("times", "starts", "note"),
    [
        (("1699529622790614.8", "1699529622790715.0"), [1699529622790614800, 1699529622790715000], "times_rounded"),
        (("1699529622790614", "1699529622790715"), [1699529622790614000, 1699529622790715000], "times_rounded"),
        (("1699529622790610", "1699529622790720"), [None, None], "times_lost"),
        (("1.78362E+15", "1.78362E+15"), [None, None], "times_lost"),
        (("1699529622790614.825", "abc"), [1699529622790614825, None], "values_not_numeric"),
    ],
)
def test_times_are_used_as_far_as_they_are_good_and_the_loss_is_noted(tmp_path, times, starts, note):
    lines = [TABLE[0], *([*row[:4], time, *row[5:]] for row, time in zip(TABLE[1:], times, strict=True))]
    rows, notes = read_table(saved(tmp_path, "k.csv", table(lines)))
    assert ({(row[0], row[2]) for row in rows}, notes) == (set(zip(starts, [55.161, 0.7], strict=True)), {note})


@pytest.mark.parametrize(("second", "scale"), [(2043640017480, 1000), (2043640117380, 1)])
def test_whole_times_without_a_unit_are_us_or_ns_by_their_distance(tmp_path, second, scale):
    lines = [["Op Name", "Task Start Time", "Task Duration(us)"], ["a", 2043640017380, 90], ["b", second, 90]]
    rows, _ = read_table(saved(tmp_path, "k.csv", table(lines)))
    assert [row[0] for row in rows] == [2043640017380 * scale, second * scale]


@pytest.mark.parametrize("other", ["0.700", "7"])
def test_a_comma_that_may_be_a_decimal_or_a_thousands_mark_is_not_guessed(tmp_path, other):
    rows, notes = read_table(saved(tmp_path, "k.csv", table().replace("55.161", '"55,161"').replace("0.700", other)))
    assert ([row[2] for row in rows], notes) == ([None, float(other)], {"values_not_numeric"})


def test_bytes_that_are_not_utf8_are_replaced_and_counted(tmp_path):
    rows, notes = read_table(saved(tmp_path, "k.csv", table().encode("gbk")))
    assert ([row[0] for row in rows], notes) == ([row[0] for row in LISTED], {"invalid_utf8"})
    assert read_trace(saved(tmp_path, "t.json", TRACE.encode("gbk")))[1] == {"invalid_utf8"}


RESAVED_TRACES = {
    "as written": TRACE,
    "bom": TRACE.encode("utf-8-sig"),
    "utf-16": TRACE.encode("utf-16"),
    "pretty with crlf": json.dumps(EVENTS, indent=4).replace("\n", "\r\n") + "\r\n",
    "numeric ts": TRACE.replace('"1736412474730135.221"', "1736412474730135.221"),
    "in an object": json.dumps({"schemaVersion": 1, "traceEvents": EVENTS, "otherData": {"a": [1]}}),
}


@pytest.mark.parametrize("variant", RESAVED_TRACES)
def test_a_resaved_trace_gives_the_same_events_to_the_nanosecond(tmp_path, variant):
    assert read_trace(saved(tmp_path, "t.json", RESAVED_TRACES[variant])) == ((START_NS, EVENTS[0]["name"]), set())


def test_a_trace_cut_anywhere_is_never_taken_for_whole(tmp_path):
    first_end = TRACE.index("}}") + 2
    for end in (first_end, first_end + 1, first_end + 2, first_end + 20, len(TRACE) - 2, len(TRACE) - 1):
        assert read_trace(saved(tmp_path, "t.json", TRACE[:end])) == ((START_NS, EVENTS[0]["name"]), {"cut_off_trace"})
    for end in (1, TRACE.index("]") + 1, first_end - 2):
        with pytest.raises(CaptureError, match=r"t\.json.*cut off"):
            read_trace(saved(tmp_path, "t.json", TRACE[:end]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TRACE.replace('"1736412474730135.221"', "1.7364e+15"), r"timestamp 1.7364e\+15"),
        ('{"a": 1}', "not a trace"),
        (TRACE.replace("5.5", "oops"), "Malformed JSON"),
    ],
)
def test_a_lone_trace_that_cannot_be_read_is_a_named_error(tmp_path, content, cause):
    with pytest.raises(CaptureError, match=rf"t\.json.*{cause}"):
        read_trace(saved(tmp_path, "t.json", content))


@pytest.mark.slow
def test_an_event_far_past_the_limit_is_refused(tmp_path):
    with pytest.raises(CaptureError, match=r"t\.json.*16777216 bytes"):
        read_trace(saved(tmp_path, "t.json", TRACE.replace("AI_CORE", "x" * (3 * MAX_EVENT_BYTES))))


BUSY = {
    "kernel_records": "start_ns, duration_ns, name",
    "comm_runs": "start_ns, duration_ns, name",
    "computing_stretches": "*",
    "rec_steps": "step_id",
}


@pytest.fixture(scope="module")
def busy(made):
    return read_records(made(form="text"), **BUSY)


@pytest.fixture
def output(made, tmp_path):
    return writable_copy(made(form="text"), tmp_path / "rank0_ascend_pt") / "ASCEND_PROFILER_OUTPUT"


@pytest.mark.parametrize("name", ["trace_view.json", "kernel_details.csv"])
def test_either_main_file_alone_has_all_kernels_calls_and_steps(busy, output, tmp_path, name):
    assert read_records((output / name).rename(tmp_path / f"renamed {name}"), **BUSY) == busy


def test_a_trace_whose_times_went_through_doubles_still_pairs_with_the_table(busy, output):
    events = json.loads((output / "trace_view.json").read_text())
    rounded = [event | {"ts": float(event["ts"])} if "ts" in event else event for event in events]
    (output / "trace_view.json").write_text(json.dumps(rounded))
    assert read_records(output, kernel_records=BUSY["kernel_records"])["kernel_records"] == busy["kernel_records"]


def test_a_cut_off_trace_is_named_on_stderr_and_the_rest_is_used(busy, output, cli, tmp_path):
    trace = output / "trace_view.json"
    trace.write_bytes(trace.read_bytes()[: trace.stat().st_size // 2])
    found = read_records(output, **BUSY | {"rec_steps": "count(*) > 0"})
    assert found == busy | {"rec_steps": [(True,)]}
    done = cli("analyze", output, "-o", tmp_path / "out", "--emit", "parquet")
    assert done.returncode == 0
    assert "trace_view.json was cut off" in " ".join(done.stderr.split())


def test_a_table_whose_times_were_rounded_or_lost_takes_those_of_the_trace(busy, output):
    path = output / "kernel_details.csv"
    written, kernels = path.read_text(), "start_ns, duration_ns, name, op_type"
    clean = read_records(output, kernel_records=kernels)
    for spoil in (lambda time: repr(float(time[0])), lambda time: f"{float(time[0]):.5E}"):
        path.write_text(re.sub(r"\d{16}\.\d+\t", spoil, written))
        found = read_records(output, kernel_records=kernels, comm_runs=BUSY["comm_runs"])
        assert found == clean | {"comm_runs": busy["comm_runs"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("kernel_details.csv", b"PK\3\4 a workbook"),
        ("trace_view.json", b""),
        ("communication.json", b'{"step1": '),
        ("../profiler_metadata.json", b""),
        ("../profiler_info_0.json", b'{"config": {'),
    ],
)
def test_one_bad_file_costs_only_its_own_data(busy, output, name, content):
    (output / name).write_bytes(content)
    found = read_records(output, **BUSY, src_notes="code, message", src_capture="rank")
    ((code, message),) = found.pop("src_notes")
    assert (code, name.lstrip("./") in message) == ("file_unreadable", True)
    assert found == busy | {"src_capture": [(0,)]}


def test_a_capture_fails_if_neither_main_file_can_be_read(output):
    for name in ("kernel_details.csv", "trace_view.json"):
        (output / name).write_bytes(b"")
    with pytest.raises(CaptureError, match=r"(?s)kernel_details\.csv.*trace_view\.json"):
        read_records(output, **BUSY)


def test_metadata_in_gbk_and_a_rank_saved_as_a_float_are_read(output):
    metadata, info = output.parent / "profiler_metadata.json", output.parent / "profiler_info_0.json"
    metadata.write_bytes(
        json.dumps(json.loads(metadata.read_text()) | {"note": "性能"}, ensure_ascii=False).encode("gbk")
    )
    info.write_text(json.dumps(json.loads(info.read_text()) | {"rank_id": 3.0}))
    found = read_records(output, rec_groups="DISTINCT role", src_capture="rank")
    assert found == {"rec_groups": [("default_group",), ("dp",)], "src_capture": [(3,)]}


def test_main_files_may_be_gzipped_or_have_their_extension_in_capitals(output):
    clean = read_records(output, rec_kernels="*", rec_links="*")
    (output / "trace_view.json.gz").write_bytes(gzip.compress((output / "trace_view.json").read_bytes()))
    (output / "trace_view.json").unlink()
    (output / "kernel_details.csv").rename(output / "kernel_details.CSV")
    assert read_records(output, rec_kernels="*", rec_links="*") == clean


def test_mindspores_operators_and_their_launches_are_read(output):
    wanted = {"rec_calls": "level, name, start_ns", "rec_links": "*", "rec_steps": "*"}
    clean, trace = read_records(output, **wanted), output / "trace_view.json"
    trace.write_text(re.sub(r'"cat": ?"cpu_op"', '"cat": ""', trace.read_text()).replace('"Python"', '"MindSpore"'))
    assert "cpu_op" not in trace.read_text()
    assert read_records(output, **wanted) == clean
    trace.write_text(json.dumps([event for event in json.loads(trace.read_text()) if event.get("cat") != "GC"]))
    wanted = "has_pytorch, needs_gc, needs_environment"
    alone = read_records(trace.rename(output.parents[1] / "alone.json"), audit=False, check_inputs=wanted)
    assert alone == {"check_inputs": [(False, "mindspore_gc", "mindspore_environment")]}
