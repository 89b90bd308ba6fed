"""Thresholds: how they are declared, read, overridden and recorded."""

import re

import pytest

import ascendql
from ascendql import thresholds
from ascendql.errors import AscendqlError, StageError
from ascendql.library import load_graph
from ascendql.thresholds import parse_overrides, threshold_rows
from support.needs import ROOT
from support.results import rows

DECLARED = {
    "long_kernel_ns": {"value": 1000, "unit": "ns", "meaning": "A kernel is long from here on."},
    "busy_share": {"value": 0.5, "unit": "share", "meaning": "A device is busy from here on."},
    "peak": {"unit": "TFLOPS", "meaning": "The chip's peak."},
}


@pytest.fixture
def declared(monkeypatch):
    load_graph()
    ours = thresholds._declared()
    monkeypatch.setattr(thresholds, "_declared", lambda: ours | DECLARED)


def test_each_has_a_unit_and_a_meaning_and_stages_read_no_others():
    graph = load_graph()
    text = graph.macros + "".join(stage.sql + stage.code for stage in graph)
    assert set(re.findall(r"threshold\('(\w+)'\)", text)) <= {row["name"] for row in threshold_rows()}
    assert [row["name"] for row in threshold_rows() if not (row["unit"] and row["meaning"])] == []


@pytest.mark.parametrize("given", [{"peak": 2e3}, {"peak": "2000"}, "peak=2e3", ["peak=1", " peak = 2000 "]])
def test_overrides_come_as_a_dictionary_or_as_texts(declared, given):
    assert parse_overrides(given) == (("peak", 2000.0),)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("peak", "takes NAME=VALUE"),
        ("long_kernal_ns=1", "no threshold 'long_kernal_ns'. Did you mean long_kernel_ns?"),
        ("long_kernel_ns=5ms", r"a number of 0 or more \(unit: ns\), not '5ms'"),
        ("peak=nan", "a number"),
        ("peak=-1", "0 or more"),
        ("busy_share=15", "from 0 to 1"),
    ],
)
def test_a_wrong_override_is_explained(declared, given, message):
    with pytest.raises(AscendqlError, match=message):
        parse_overrides(given)


def test_an_override_reaches_stages_of_both_phases_is_recorded_and_analyses_again(declared, made, tmp_path):
    """The Python stage is the example of the architecture page."""
    folder, out = tmp_path / "stages", tmp_path / "out"
    folder.mkdir()
    example = re.search(r"```python\n(.+?)```", (ROOT / "docs" / "architecture.md").read_text(), re.DOTALL)[1]
    (folder / "longest.py").write_text(example)
    for name, table in (("own", "longest"), ("of_job", "jobs")):
        query = f"SELECT DISTINCT threshold('long_kernel_ns') AS long_ns, threshold('peak') AS peak FROM {table}"
        (folder / f"{name}.sql").write_text(f"-- One row.\n-- version: 1\n-- grain: none\n{query}")
    for overrides, expected in (({}, (1000, None)), ({"long_kernel_ns": 7, "peak": 300}, (7, 300))):
        ascendql.analyze(made(), out, emit="parquet", stages=folder, set=overrides)
        assert rows(out, "SELECT long_ns, peak FROM own UNION ALL SELECT long_ns, peak FROM of_job") == [expected] * 2
    assert rows(out, "SELECT value, default_value FROM thresholds WHERE name = 'long_kernel_ns'") == [(7, 1000)]
    assert rows(out, "SELECT max(record_ns) FROM longest") == rows(out, "SELECT max(duration_ns) FROM kernels")
    assert not list(folder.rglob("*.pyc"))


def test_a_misspelt_name_in_a_stage_is_an_error_and_not_null(made, tmp_path):
    (tmp_path / "stages").mkdir()
    query = "SELECT threshold('nonesuch') AS x FROM jobs"
    (tmp_path / "stages" / "own.sql").write_text(f"-- One row.\n-- version: 1\n-- grain: none\n{query}")
    with pytest.raises(StageError, match=r"own\.sql.*no threshold nonesuch"):
        ascendql.analyze(made(), tmp_path / "out", emit="parquet", stages=tmp_path / "stages")
