"""Python stages, Arrow sources and macros that read tables, on stages that have nothing to do with Ascend."""

import subprocess
import sys

import pyarrow as pa
import pytest

from ascendql.engine.lineage import trace_column
from ascendql.engine.run import Settings, Sink, arrow_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.errors import StageError
from support.fruit import build_in, run, stage

RUNNING_TOTAL = '''"""One row per fruit.

version: 1
grain: name
"""
from itertools import accumulate

import pyarrow as pa

READS = {"goods": "SELECT name, price FROM doubled(fruit) ORDER BY price DESC"}
COLUMNS = {"name": ("VARCHAR", "what it is"), "total": ("bigint", "with all dearer ones")}


def run(goods: pa.Table) -> pa.Table:
    return pa.table({"total": list(accumulate(goods["price"].to_pylist())), "name": goods["name"]})
'''
TOTALS = [("Lyon", "fig", 14), ("Lyon", "it's a plum", 8)]


@pytest.fixture
def build(tmp_path):
    return lambda **stages: build_in(tmp_path, **stages)


def test_a_python_stage_is_stamped_typed_documented_and_read_like_any_other(build):
    graph = build(totals=RUNNING_TOTAL, most=stage("SELECT max(total) AS total FROM totals"))
    assert run(graph, "totals")[0] == TOTALS
    assert run(graph, "most")[0] == [("Lyon", 14)]
    assert graph["totals"].columns == {"market": "VARCHAR", "name": "VARCHAR", "total": "BIGINT"}
    assert (graph["totals"].header.description, graph["totals"].comments["name"]) == (
        "One row per fruit.",
        "what it is",
    )
    assert {pair for depth, pair in trace_column(graph, "most", "total") if depth == 2} == {
        ("fruit", "name"),
        ("fruit", "price"),
    }


def test_it_adds_rows_to_another_stage_and_takes_those_of_others(build):
    graph = build(
        goods=stage("SELECT 'nut' AS name, 1 AS total", scope="private"),
        totals=RUNNING_TOTAL.replace("grain: name", "grain: name\ninto: goods"),
        gifts=stage("SELECT 'pear' AS name", into="totals"),
    )
    assert run(graph, "goods")[0] == [("fig", 14), ("it's a plum", 8), ("nut", 1), ("pear", None)]
    assert run(graph, "goods", fruit=[])[0] == [("nut", 1), ("pear", None)]


@pytest.mark.parametrize("query", ["FROM shops", "FROM fruit WHERE price > 9"])
def test_its_file_is_not_imported_when_its_first_argument_is_empty(build, query):
    text = RUNNING_TOTAL.replace("SELECT name, price FROM doubled(fruit) ORDER BY price DESC", query) + "1 / 0\n"
    assert run(build(totals=text), "totals")[0] == []


def test_a_stream_comes_in_batches_and_pieces_can_be_yielded(build):
    text = RUNNING_TOTAL.split("READS")[0].replace("grain: name", "grain: none") + (
        'READS = {"numbers": "FROM range(250000)", "all": "SELECT sum(price) AS total FROM fruit"}\n'
        'COLUMNS = {"rows": ("BIGINT", ""), "kind": ("VARCHAR", "")}\n'
        "def run(numbers: pa.RecordBatchReader, all: pa.Table):\n"
        "    for batch in numbers:\n"
        '        yield pa.record_batch({"rows": [len(batch)], "kind": [str(all["total"].type)]})\n'
    )
    assert [row[1:] for row in run(build(sizes=text), "sizes")[0]] == [(n, "int64") for n in (50_000, 100_000, 100_000)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "", "header is incomplete"),
        ("READS =", "READS = dict(); X =", "give READS"),
        ('("bigint", "with all dearer ones")', '"BIGINT"', "give COLUMNS"),
        ("bigint", "huge", "huge"),
        ("run(goods", "run(wares", r"run\(goods\)"),
        ("SELECT name,", "SELECT colour,", "colour"),
        ("def run", "def def", "line 14"),
        ('["price"]', '["cost"]', "line 15: KeyError"),
        ('{"total"', '{"sum"', "gave the columns sum, name"),
        ("return pa.table", "return dict", "not dict"),
        ('goods["name"]', '["fig", "fig"]', "grain is not unique"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(build, old, new, message):
    with pytest.raises(StageError, match=rf"(?s)totals\.py.*{message}"):
        run(build(totals=RUNNING_TOTAL.replace(old, new)), "totals")


def test_the_fingerprint_follows_code_queries_and_types_but_not_comments(build):
    def fingerprint(old, new):
        return build(totals=RUNNING_TOTAL.replace(old, new)).fingerprint

    first = fingerprint("", "")
    assert {fingerprint("what it is", "its name"), fingerprint("    return", '    """Sum."""\n    return')} == {first}
    assert first not in {fingerprint("list(", "tuple("), fingerprint("DESC", "ASC"), fingerprint("bigint", "double")}


def test_other_python_files_are_left_alone(build, tmp_path):
    build()
    (tmp_path / "stages" / "My Script.py").write_bytes(b"print '\xff'")
    assert set(build().stages) == {"fruit", "shops"}


def test_an_arrow_source_is_filled_piece_by_piece_by_column_name(build):
    pieces = [pa.table({"price": pa.array([1], pa.uint8()), "name": ["fig"]}), pa.record_batch({"name": ["nut"]})]
    found = []
    sink = Sink("rows", ("fruit",), lambda cursor: found.extend(cursor.execute("FROM fruit").fetchall()))
    with open_database() as connection:
        run_stages(connection, build(), {"fruit": arrow_loader(lambda: pieces)}, [sink], Settings())
    assert found == [("fig", 1), ("nut", None)]


def test_a_table_that_a_macro_reads_is_read_by_the_stage_that_calls_it(build):
    graph = build(a=stage("SELECT twice_dearest() AS price"), b=stage("SELECT 'dearest()' AS a  -- dearest (no call)"))
    assert (graph["a"].reads, graph["b"].reads) == (("fruit",), ())
    assert (run(graph, "a")[0], run(graph, "b")[0]) == ([("Lyon", 8)], [("Lyon", "dearest()")])


@pytest.mark.slow
def test_loading_the_stages_imports_neither_pyarrow_nor_numpy():
    script = "import sys, ascendql.analysis as a; a.load_graph(); print({'pyarrow', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
