"""The text export: exact times, files as people save them, and files that were cut off."""

import csv
import io
import json
import re

import pytest

from ascendql.capture.textfile import MAX_EVENT_BYTES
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
}


@pytest.mark.parametrize("variant", RESAVED_TABLES)
def test_a_resaved_table_gives_the_same_rows(tmp_path, variant):
    assert read_table(saved(tmp_path, "k.csv", RESAVED_TABLES[variant])) == (LISTED, set())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table().replace("1736412474730135.221\t", "1.73641E+15"), r"start time\(us\) holds 1.73641E\+15"),
        (re.sub(r"\.\d+\t", "", table()), "lost their decimals"),
        (re.sub(r"(\.\d)\d+\t", r"\1", table()), "lost their decimals"),
        (table(delimiter=";").replace("55.161", "55,161"), r"duration\(us\) holds 55,161"),
        (table()[:-20], "cut off"),
        ("", "no column Name"),
    ],
)
def test_a_lossy_or_cut_table_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(CaptureError, match=rf"k\.csv.*{cause}"):
        read_table(saved(tmp_path, "k.csv", content))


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


def test_an_event_far_past_the_limit_is_refused(tmp_path):
    with pytest.raises(CaptureError, match=r"t\.json.*16 MiB"):
        read_trace(saved(tmp_path, "t.json", TRACE.replace("AI_CORE", "x" * (3 * MAX_EVENT_BYTES))))


BUSY = {
    "kernel_runs": "start_ns, duration_ns, name",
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
    assert read_records(output, kernel_runs=BUSY["kernel_runs"])["kernel_runs"] == busy["kernel_runs"]


def test_a_cut_off_trace_is_named_on_stderr_and_the_rest_is_used(busy, output, cli, tmp_path):
    trace = output / "trace_view.json"
    trace.write_bytes(trace.read_bytes()[: trace.stat().st_size // 2])
    found = read_records(output, **BUSY | {"rec_steps": "count(*) > 0"})
    assert found == busy | {"rec_steps": [(True,)]}
    done = cli("analyze", output, "-o", tmp_path / "out", "--emit", "parquet")
    assert done.returncode == 0
    assert "trace_view.json was cut off" in " ".join(done.stderr.split())
