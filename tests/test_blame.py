"""An error blames only what was checked, whatever its text says."""

import pytest

import ascendql
from ascendql.engine.run import Sink
from ascendql.errors import CaptureError, StageError
from ascendql.fanout import unit
from ascendql.fanout.formats import stages_of_other_formats
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import run_on_result, table_loaders


def write_stage(folder, sql):
    folder.mkdir()
    (folder / "own.sql").write_text(f"-- One row.\n-- version: 1\n-- grain: none\n{sql}")
    return folder


@pytest.mark.parametrize("value", ["9223372036854775807 + device_id + 1", "error('No space left on device')::INT"])
def test_a_failing_stage_is_named_and_the_capture_is_read_once(made, tmp_path, monkeypatch, value):
    """The stage stands for one of ours: the unit does not know that a user gave it."""
    graph, reads = load_graph(write_stage(tmp_path / "stages", f"SELECT {value} AS x FROM devices")), []
    monkeypatch.setattr(unit, "load_graph", lambda stages: reads.append(stages) or graph)
    with pytest.raises(CaptureError, match=r"own\.sql") as raised:
        ascendql.analyze(made(), tmp_path / "out", emit="parquet")
    assert len(reads) == 1
    assert not any(word in str(raised.value) for word in ("damaged", "no room"))


def test_a_whole_result_is_not_called_unreadable(made, analysed, tmp_path):
    graph = load_graph(write_stage(tmp_path / "stages", "SELECT error('a.parquet')::INT AS x FROM devices"))
    with pytest.raises(StageError, match=r"own\.sql"):
        run_on_result(graph, table_loaders(analysed(made()), ["devices"]), [Sink("rows", ("own",), print)])


@pytest.mark.parametrize("form", ["sqlite", "unified", "text"])
def test_only_the_input_stages_of_the_captures_kind_run(made, analysed, form):
    graph = load_graph()
    ran = read_manifest(analysed(made(form=form))).captures[0].seconds
    folders = {part for name in ran if name in graph.stages for part in graph[name].path.parts[-4:]}
    assert folders & {"sqlite", "unified", "text"} == {form}


def test_a_reader_that_fills_the_sources_of_another_format_gets_its_stages():
    graph = load_graph()
    assert "src_ascend_task" in stages_of_other_formats(graph, "raw", [])
    assert "src_ascend_task" not in stages_of_other_formats(graph, "raw", ["src_acsq_task"])
