"""What must hold for all of sql/."""

import re

import pytest

from ascendql.emit.reference import table_reference
from ascendql.engine.lineage import trace_column
from ascendql.library import PACKAGE, PER_CAPTURE, load_graph
from support.needs import ROOT

LEVELS = {"inputs": 0, "core": 1, "analysis": 1, "checks": 2, "job": 2, "vendor": 3, "export": 3}
# Sources that hold no vendor format: the options, and what the metadata says of the capture.
OPEN_TO_ALL = {"params", "src_capture", "threshold_values"}


@pytest.fixture(scope="module")
def graph():
    return load_graph()


def test_data_flows_one_way(graph):
    backwards = [(s.name, other) for s in graph for other in s.reads if LEVELS[graph[other].layer] > LEVELS[s.layer]]
    assert backwards == []


def test_only_inputs_read_a_vendor_format(graph):
    stored = {s.name for s in graph if s.layer == "inputs" and s.path.parent.name != "records"} - OPEN_TO_ALL
    stored -= {name for name in stored if name.startswith("rec_")}
    assert [(s.name, other) for s in graph if s.layer != "inputs" for other in s.reads if other in stored] == []


def test_checks_and_cluster_stages_see_no_records(graph):
    later = [s for s in graph if s.layer in ("checks", "job")]
    assert later
    assert [(s.name, o) for s in later for o in s.reads if graph[o].layer == "inputs" and o not in OPEN_TO_ALL] == []


def test_stages_across_captures_read_only_the_parquet(graph):
    read = {other for s in graph if s.layer == "job" for other in s.reads if graph[other].phase == PER_CAPTURE}
    assert {name for name in read if not graph[name].public} <= {"params", "threshold_values"}


def test_public_columns_are_documented_and_portable(graph):
    columns = [(s, name, kind) for s in graph.public() for name, kind in s.columns.items()]
    assert [(s.name, name) for s, name, _ in columns if not s.comments.get(name)] == []
    assert {kind for _, _, kind in columns} == {"BIGINT", "DOUBLE", "VARCHAR", "BOOLEAN"}
    assert [(s.name, name) for s, name, kind in columns if name.endswith(("_ns", "_bytes")) and kind != "BIGINT"] == []


def test_the_table_reference_is_current(graph):
    assert (ROOT / "docs" / "tables.md").read_text(encoding="utf-8") == table_reference(graph), "run `make docs`"


def test_the_engine_knows_nothing_of_the_rest():
    imports = {
        name for p in (PACKAGE / "engine").glob("*.py") for name in re.findall(r"from ascendql\.(\w+)", p.read_text())
    }
    assert imports == {"engine", "errors"}


def test_lineage_reaches_the_stored_column_of_every_format(graph):
    reached = {column for _, column in trace_column(graph, "kernels", "duration_ns")}
    assert {("src_ascend_task", "duration"), ("src_acsq_task", "task_time")} <= reached
    assert {graph[table].path.parent.name for table, _ in reached if graph[table].is_source} >= {
        "sqlite",
        "unified",
        "text",
    }
