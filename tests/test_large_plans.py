"""Large tables take another way through the engine than the small ones of all other tests, and must end the same."""

import filecmp
from functools import partial

import pytest

import ascendql
from ascendql.demo import generate_job
from ascendql.engine.run import Settings
from ascendql.engine.session import open_database
from ascendql.library import load_graph


@pytest.mark.parametrize(
    ("scenario", "form", "plain"),
    [
        ("two-devices", "sqlite", True),
        ("two-devices", "sqlite", False),
        ("graph", "sqlite", False),
        ("train", "unified", False),
        ("train", "text", False),
    ],
)
def test_views_give_the_same_outputs_as_stored_tables_and_every_grain_holds(
    made, analysed, tmp_path, monkeypatch, scenario, form, plain
):
    capture = made(scenario, form=form)
    stored = analysed(capture)
    monkeypatch.setattr("ascendql.fanout.unit.Settings", partial(Settings, small_rows=0, audit_private=True))
    monkeypatch.setattr("ascendql.fanout.unit._fits_uncompressed", lambda unit: plain)
    monkeypatch.setattr("ascendql.result.stages._SMALL_RESULT_ROWS", 0)
    viewed = ascendql.analyze(capture, tmp_path / "out", emit="trace,csv").out
    with ascendql.connect(stored) as left, ascendql.connect(viewed) as right:
        for query in (f"FROM {stage.name} ORDER BY ALL" for stage in load_graph().public()):
            assert right.execute(query).fetchall() == left.execute(query).fetchall(), query
    for path in stored.glob("csv/*/*"):
        assert (viewed / path.relative_to(stored)).read_bytes() == path.read_bytes()
    events = [
        sorted(next(out.glob("trace/*")).read_text().replace(",\n", "\n").splitlines()) for out in (stored, viewed)
    ]
    assert events[0] == events[1]


def test_a_job_ends_the_same_if_it_is_planned_as_a_large_one(tmp_path, monkeypatch):
    generate_job(tmp_path / "job", "train", ranks=4, slow_rank=1)
    small = ascendql.analyze(tmp_path / "job", tmp_path / "small", emit="report").out
    monkeypatch.setattr("ascendql.result.stages._SMALL_RESULT_ROWS", 0)
    large = ascendql.analyze(tmp_path / "job", tmp_path / "large", emit="report").out
    with ascendql.connect(small) as left, ascendql.connect(large) as right:
        for query in (f"FROM {stage.name} ORDER BY ALL" for stage in load_graph().public()):
            assert right.execute(query).fetchall() == left.execute(query).fetchall(), query
    assert filecmp.cmp(small / "report.html", large / "report.html", shallow=False)


def test_an_asof_join_is_never_planned_as_a_nested_loop():
    with open_database() as connection:
        connection.execute("CREATE TABLE few AS SELECT range AS n FROM range(9)")
        ((_, plan),) = connection.cursor().execute("EXPLAIN FROM few a ASOF JOIN few b ON a.n >= b.n").fetchall()
    assert "ASOF_JOIN" in plan
