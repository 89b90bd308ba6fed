"""Whatever is damaged, a run keeps the totals within 1%, warns, or is refused with the file's name.

ASCENDQL_DAMAGE_SEEDS=500 draws more cases.
"""

import os
import sqlite3
from contextlib import closing

import pytest

import ascendql
from ascendql.errors import CaptureError
from support.damage import damage
from support.records import read_records
from support.results import rows, writable_copy

SEEDS = range(int(os.environ.get("ASCENDQL_DAMAGE_SEEDS", 8)))
TOTALS = "e2e_ns, computing_ns, communication_ns, uncovered_ns, free_ns"
FORMS = {
    "sqlite": {"form": "sqlite"},
    "derived sqlite": {"scenario": "bench", "tasks": 300, "derived": True},
    "unified": {"form": "unified"},
    "text": {"form": "text"},
    "raw": {"form": "raw"},
    "raw pytorch": {"form": "raw-pytorch"},
    "graph": {"scenario": "graph"},
    "raw graph": {"scenario": "graph", "form": "raw"},
    "level 0": {"scenario": "level0"},
    "raw level 0": {"scenario": "level0", "form": "raw"},
}


def read(capture):
    found = read_records(capture, audit=False, overall=TOTALS, quality="severity, code")
    return found["overall"], [code for severity, code in found["quality"] if severity == "warning"]


@pytest.fixture(scope="module", params=FORMS)
def clean(request, made):
    capture = made(**FORMS[request.param])
    ((totals,), warnings) = read(capture)
    assert warnings == []
    return capture, totals


@pytest.mark.parametrize("seed", SEEDS)
def test_damage_is_harmless_or_warned_of_or_refused(clean, tmp_path, seed):
    capture = writable_copy(clean[0], tmp_path / "capture")
    path, change = damage(seed, capture)
    try:
        totals, warnings = read(capture)
    except CaptureError as error:
        assert path.name in str(error), change
    else:
        assert warnings or totals == [pytest.approx(clean[1], rel=0.01)], f"{path.name}: {change}"


@pytest.mark.parametrize(
    ("database", "table"), [("mc2_comm_info.db", "Mc2CommInfo"), ("kfc_info.db", "DeviceHcclOpInfo")]
)
def test_a_call_of_the_ai_cpu_that_lost_its_description_is_warned_of(made, tmp_path, database, table):
    capture = writable_copy(made("level0"), tmp_path / "capture")
    with closing(sqlite3.connect(*capture.rglob(database))) as connection:
        connection.executescript(f"DELETE FROM {table}")
    assert "aicpu_comm_undescribed" in read(capture)[1]


@pytest.mark.parametrize("form", ["sqlite", "unified", "text"])
@pytest.mark.parametrize("seed", SEEDS[::4])
def test_damage_breaks_no_output(made, tmp_path, form, seed):
    capture = writable_copy(made(form=form), tmp_path / "input" / "capture")
    path, change = damage(1000 + seed, capture)
    try:
        out = ascendql.analyze(capture, tmp_path / "out", emit="trace,csv,report,msprof-json").out
    except CaptureError as error:
        assert path.name in str(error), change
    else:
        assert rows(out, "SELECT path FROM captures") == [(str(capture),)]
