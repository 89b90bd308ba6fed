"""What must hold for all of sql/."""

import re

import pytest

from ascendql.emit.reference import table_reference
from ascendql.engine.lineage import trace_column
from ascendql.library import PACKAGE, PER_CAPTURE, load_graph
from support.needs import ROOT

MAY_READ = {
    "inputs": {"inputs", "records"},
    "records": {"inputs", "records"},
    "core": {"records", "core"},
    "vendor": {"records", "core", "vendor"},
    "analysis": {"core", "analysis"},
    "job": {"core", "analysis", "job"},
    "checks": {"core", "analysis", "job", "checks"},
    "export": {"core", "analysis", "job", "checks", "export"},
}
# Sources that hold no vendor format: the options, and what the metadata says of the capture.
OPEN_TO_ALL = {"params", "src_capture", "threshold_values", "phrases"}


@pytest.fixture(scope="module")
def graph():
    return load_graph()


def is_open(stage):
    """The options and the metadata, and what a command is asked."""
    return stage.name in OPEN_TO_ALL or (stage.is_source and layer(stage) == "records" and stage.name[:4] != "src_")


def layer(stage):
    """Some record tables lie in the folder of the one format that fills them."""
    is_record = stage.layer == "inputs" and (stage.name.startswith("rec_") or stage.path.parent.name == "records")
    return "records" if is_record else stage.layer


def test_rows_flow_only_where_the_layers_allow(graph):
    flows = [(graph[other], stage) for stage in graph for other in stage.inputs if not is_open(graph[other])]
    wrong = [(giver.name, taker.name) for giver, taker in flows if layer(giver) not in MAY_READ[layer(taker)]]
    assert wrong == []
    assert {layer(taker) for _, taker in flows} == MAY_READ.keys()


def test_stages_that_run_once_read_only_the_parquet_of_captures(graph):
    once = [stage for stage in graph if stage.phase != PER_CAPTURE and stage.layer != "export"]
    read = {other for stage in once for other in stage.inputs if graph[other].phase == PER_CAPTURE}
    assert {name for name in read if not graph[name].public} <= OPEN_TO_ALL - {"src_capture"}


def test_what_the_vendor_needs_stays_out_of_the_analyses(graph):
    later = [stage for stage in graph if stage.layer in ("analysis", "job", "checks")]
    quirk = re.compile(r"\b(is_cut|is_stray|\w+_frac|begin_ns|no_id|known_id|whole_ns)\b")
    assert [(stage.name, *found.groups()) for stage in later if (found := quirk.search(stage.sql + stage.code))] == []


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
