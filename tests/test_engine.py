"""The engine, on stages that have nothing to do with Ascend."""

import pytest

from ascendql.engine import parse
from ascendql.engine.lineage import trace_column
from ascendql.engine.plan import plan_reads
from ascendql.errors import StageError
from support.fruit import MACROS, build_in, run, stage


@pytest.fixture
def build(tmp_path):
    return lambda **stages: build_in(tmp_path, **stages)


def test_only_what_an_output_needs_is_run_in_the_order_of_its_reads(build):
    graph = build(
        a_total=stage("SELECT sum(price) AS total FROM z_dear"),
        z_dear=stage("SELECT * FROM doubled(fruit)", scope="private"),
        unused=stage("SELECT name FROM fruit"),
    )
    assert run(graph, "a_total") == ([("Lyon", 14)], {"fruit", "z_dear", "a_total", "rows"})


def test_a_public_sum_is_a_bigint(build):
    assert build(total=stage("SELECT sum(price) AS total FROM fruit"))["total"].columns["total"] == "BIGINT"


@pytest.mark.parametrize(
    ("sql", "expected", "runs"),
    [
        ("SELECT name FROM fruit INNER JOIN shops USING (name)", 0, False),
        ("SELECT name, count(*) AS n FROM shops GROUP BY ALL", 0, False),
        ("SELECT name FROM fruit LEFT JOIN shops USING (name)", 2, True),
        ("SELECT name FROM shops RIGHT JOIN fruit USING (name)", 2, True),
        ("SELECT name FROM fruit ANTI JOIN shops USING (name)", 2, True),
        ("SELECT name FROM shops UNION ALL SELECT name FROM fruit", 2, True),
        ("SELECT count(*) AS n, n AS again FROM shops", 1, True),
        ("SELECT 'all' AS kind, mad(length(name)) AS spread FROM shops", 1, True),
        ("SELECT name, count(*) AS n FROM shops GROUP BY ROLLUP (name)", 1, True),
        ("SELECT name, count(*) AS n FROM shops GROUP BY name, ROLLUP (name)", 0, False),
        ("WITH shops AS (SELECT name FROM fruit) SELECT name FROM shops", 2, True),
        ("WITH fruit AS (SELECT name FROM fruit) SELECT name FROM fruit", 2, True),
    ],
)
def test_a_stage_is_skipped_only_when_it_cannot_have_rows(build, sql, expected, runs):
    found, ran = run(build(result=stage(sql)), "result")
    assert (len(found), "result" in ran) == (expected, runs)


def test_stages_add_their_rows_into_another_by_column_name(build):
    graph = build(
        goods=stage("SELECT NULL::VARCHAR AS name, NULL::DOUBLE AS price WHERE FALSE", scope="private"),
        cheap=stage("SELECT price, name FROM fruit WHERE price < 4", into="goods"),
        gifts=stage("SELECT 'nut' AS name", into="goods"),
    )
    assert run(graph, "goods")[0] == [("fig", 3.0), ("nut", None)]


def test_a_broken_grain_names_the_file_and_the_key(build):
    with pytest.raises(StageError, match=r"twice\.sql: its grain is not unique: several rows have one = 1"):
        run(build(twice=stage("SELECT 1 AS one, name FROM fruit", grain="one")), "twice")


@pytest.mark.parametrize(
    ("stages", "message"),
    [
        ({"a": "SELECT 1 AS one"}, "header is incomplete"),
        ({"a": stage("SELECT 1 AS one; SELECT 2")}, "exactly one SELECT"),
        ({"a": stage("DROP TABLE fruit")}, "exactly one SELECT"),
        ({"a": stage("SELECT (name FROM fruit")}, r"a\.sql, line 4"),
        ({"a": stage("FROM nowhere")}, "no table nowhere"),
        ({"a": stage("SELECT colour FROM fruit")}, r"a\.sql: .*colour"),
        ({"a": stage("FROM fruit", grain="colour")}, "grain names colour"),
        ({"a": stage("FROM b"), "b": stage("FROM a")}, "in a circle"),
        ({"fruit": stage("SELECT 1 AS one")}, "already made by"),
        ({"a": stage("FROM shops"), "b": stage("FROM fruit", into="a")}, "a has no column price"),
        ({"My Stage": stage("FROM fruit")}, "named after its table"),
    ],
)
def test_a_malformed_stage_is_named(build, stages, message):
    with pytest.raises(StageError, match=message):
        build(**stages)


def test_the_fingerprint_ignores_layout_and_comments_but_not_meaning(build):
    first = build(a=stage("SELECT name FROM fruit WHERE price > 1")).fingerprint
    assert build(a=stage("select\n  name  -- the name\nfrom fruit\nwhere price>1")).fingerprint == first
    assert build(a=stage("SELECT name FROM fruit WHERE price > 2")).fingerprint != first


def test_column_comments_are_kept(build):
    graph = build(a=stage("SELECT\n  name,  -- what it is\n  price + 1 AS dear  -- in cents\nFROM fruit"))
    assert graph["a"].comments == {"market": "where", "name": "what it is", "dear": "in cents"}


def test_lineage_passes_through_macros_and_stages(build):
    graph = build(a=stage("SELECT name, price + 1 AS cost FROM doubled(fruit)"), b=stage("SELECT cost AS due FROM a"))
    assert list(trace_column(graph, "b", "due")) == [(0, ("b", "due")), (1, ("a", "cost")), (2, ("fruit", "price"))]


def test_a_second_build_parses_nothing(build, monkeypatch):
    first = build(a=stage("FROM fruit"))
    monkeypatch.setattr("ascendql.engine.parse.parse_stage", None)
    assert build()["a"].columns == first["a"].columns


def test_editing_a_macro_parses_only_its_callers_again(build, monkeypatch):
    build(a=stage("SELECT twice_dearest() AS top"), b=stage("FROM doubled(fruit)"))
    monkeypatch.setattr("support.fruit.MACROS", MACROS.replace("max(price) FROM fruit", "count(*) / 2 FROM shops"))
    parsed, parse_stage = [], parse.parse_stage
    monkeypatch.setattr(parse, "parse_stage", lambda path, *rest: parsed.append(path.stem) or parse_stage(path, *rest))
    changed = build()["a"]
    assert (parsed, changed.reads, changed.columns["top"]) == (["a"], ("shops",), "DOUBLE")


def test_a_query_that_can_have_no_rows_holds_nothing_up(build):
    graph = build(
        cheap=stage("SELECT name FROM fruit WHERE price < 4"),
        sold=stage("SELECT name FROM shops JOIN cheap USING (name)", into="names"),
        names=stage("SELECT 'pear' AS name"),
    )
    assert plan_reads(graph, ["fruit"], {"rows": ["names"]}) == {"names": (), "rows": ("names",), "fruit": ()}
    assert plan_reads(graph, ["fruit", "shops"], {"rows": ["names"]})["names"] == ("sold",)
    assert run(graph, "names") == ([("Lyon", "pear")], {"fruit", "names", "rows"})
