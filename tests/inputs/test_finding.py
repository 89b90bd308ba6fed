"""Which paths are captures, and which of a capture's forms is read."""

import json
import shutil

import pytest

from ascendql.capture.find import find_captures
from ascendql.capture.layout import locate
from ascendql.capture.model import capture_id
from ascendql.errors import CaptureError

OUTPUT = "ASCEND_PROFILER_OUTPUT"
EXPORT = "PROF_1/mindstudio_profiler_output"
PROF = ("PROF_1/host/info.json", "PROF_1/device_0/info.json.0")
TABLES = "PROF_1/host/sqlite/runtime.db"


def tree(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(str(root / name))
    return root


def found(*paths):
    return [(capture.kind, capture.path) for capture in find_captures(paths)]


def test_every_place_in_or_above_a_renamed_framework_capture_finds_it_once(tmp_path):
    names = ("profiler_info_3.json", f"{OUTPUT}/trace_view.json", f"{OUTPUT}/kernel_details.csv", *PROF, TABLES)
    root = tree(tmp_path / "job" / "运行 [1] 100%", *names)
    for path in (tmp_path, root, *root.rglob("*")):
        assert found(path) == [("text", root)], path


@pytest.mark.parametrize(
    ("names", "kind", "read"),
    [
        (
            (f"{OUTPUT}/ascend_pytorch_profiler_0.db", f"{OUTPUT}/trace_view.json", TABLES),
            "unified",
            ["ascend_pytorch_profiler_0.db"],
        ),
        ((f"{OUTPUT}/ascend_mindspore_profiler.db",), "unified", ["ascend_mindspore_profiler.db"]),
        ((f"{OUTPUT}/trace_view.json", TABLES, "PROF_1/msprof_1.db"), "text", ["trace_view.json"]),
        ((f"{OUTPUT}/kernel_details.csv", TABLES), "sqlite", []),
        ((TABLES, "PROF_1/msprof_1.db", f"{EXPORT}/msprof_1.json"), "sqlite", []),
        (("PROF_1/msprof_1.db", f"{EXPORT}/msprof_1.json"), "unified", ["msprof_1.db"]),
        (
            (f"{EXPORT}/op_summary_1.csv", f"{EXPORT}/._msprof_1.json", f"{EXPORT}/msprof_tx_1.json"),
            "text",
            ["op_summary_1.csv"],
        ),
        ((f"{OUTPUT}/analysis.db",), "text", []),
    ],
)
def test_the_richest_form_is_read(tmp_path, names, kind, read):
    layout = locate(tree(tmp_path, "profiler_info.json", *PROF, *names))
    assert (layout.kind, [file.name for file in layout.main_files]) == (kind, read)


def test_of_several_exports_the_newest_is_read_with_all_its_slices(tmp_path):
    old = [f"op_summary_slice_{number}_20250101000000.csv" for number in range(12)]
    new = [f"op_summary_slice_{number}_20250202000000.csv" for number in range(11)]
    tree(tmp_path / EXPORT, *old, *new, "msprof_20250101000000.json", "msprof_20250202000000.json")
    assert [file.name for file in locate(tmp_path / "PROF_1").main_files] == ["msprof_20250202000000.json", *new]


def test_lone_files_are_captures_of_their_own_and_never_claim_what_lies_below(tmp_path):
    lone = ("ascend_pytorch_profiler_0.db", "ascend_pytorch_profiler_1.db", "trace_view (1).json")
    tree(tmp_path, *lone, "._trace_view.json", "notes.csv", *(f"runs/{name}" for name in (*PROF, TABLES)))
    prof = tmp_path / "runs" / "PROF_1"
    assert {path for _, path in found(tmp_path)} == {prof, *(tmp_path / name for name in lone)}
    assert found(prof / "host") == found(tmp_path / "runs") == [("sqlite", prof)]
    assert found(tmp_path / "notes.csv") == [("text", tmp_path / "notes.csv")]


def test_a_trace_and_a_kernel_table_are_one_capture_if_their_folder_is_named(tmp_path):
    tree(tmp_path, "trace_view.json", "kernel_details.csv")
    assert found(tmp_path) == [("text", tmp_path)]
    assert found(tmp_path / "trace_view.json") == [("text", tmp_path / "trace_view.json")]


def test_stray_metadata_above_captures_is_no_capture(tmp_path):
    tree(tmp_path, "profiler_info_0.json", "a/profiler_info_0.json", f"a/{OUTPUT}/trace_view.json")
    assert found(tmp_path) == found(tmp_path / "a" / OUTPUT) == [("text", tmp_path / "a")]


def test_a_result_is_no_capture(tmp_path):
    out = tree(tmp_path / "out", "csv/x/kernel_details.csv", "csv/x/step_trace_time.csv")
    (out / "manifest.json").write_text(json.dumps({"tool": "ascendql"}))
    for path in (tmp_path, out, out / "csv" / "x"):
        with pytest.raises(CaptureError, match="holds no capture"):
            found(path)


@pytest.mark.parametrize("metadata", [("profiler_info_0.json",), ()])
def test_an_id_survives_a_move_and_tells_namesakes_apart(tmp_path, metadata):
    def id_of(path):
        return capture_id(*find_captures([path]))

    first, second = (tree(tmp_path / run / "rank0_ascend_pt", *metadata, f"{OUTPUT}/trace_view.json") for run in "ab")
    before = id_of(first)
    assert id_of(shutil.move(first.parent, tmp_path / "moved")) == before != id_of(second)
