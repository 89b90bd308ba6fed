"""Large tables take another way through the engine than the small ones of all other tests, and must end the same."""

from functools import partial

import pytest

import ascendql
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


def test_an_asof_join_is_never_planned_as_a_nested_loop():
    with open_database() as connection:
        connection.execute("CREATE TABLE few AS SELECT range AS n FROM range(9)")
        ((_, plan),) = connection.cursor().execute("EXPLAIN FROM few a ASOF JOIN few b ON a.n >= b.n").fetchall()
    assert "ASOF_JOIN" in plan
