"""The examples of docs/cookbook.md and docs/parquet.md, run as they stand."""

import re

import duckdb
import pytest

import ascendql
from ascendql.demo import generate_job
from support.needs import ROOT
from support.results import rows


def examples(page, language):
    """Each block of code, named by the heading above it."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^#+ ([^\n]+)\n(?:(?!^#).)*?^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(found) == text.count(f"```{language}")
    return dict(found)


QUERIES = examples("cookbook.md", "sql")
SNIPPETS = examples("parquet.md", "python")
TOTALS = "SELECT op_type, sum(duration_ns) FROM kernels WHERE NOT is_warmup GROUP BY 1 ORDER BY 2 DESC LIMIT 10"


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    generate_job(folder / "ranks", ranks=2, slow_rank=1, form="unified")
    return ascendql.analyze(folder / "ranks", folder / "out", emit="parquet").out


@pytest.fixture(scope="module")
def connection(job):
    with ascendql.connect(job) as opened:
        yield opened


@pytest.mark.parametrize("question", QUERIES)
def test_a_query_of_the_cookbook_fills_every_column(connection, question):
    found = connection.execute(QUERIES[question]).fetchall()
    assert found
    assert all(any(value is not None for value in column) for column in zip(*found, strict=True))


@pytest.mark.parametrize("heading", ["pandas", "Polars", "SQL from Python"])
def test_a_data_frame_has_the_totals_that_sql_gives(job, monkeypatch, heading):
    monkeypatch.chdir(job.parent)
    names = {}
    exec(SNIPPETS[heading], names)
    assert list(zip(names["totals"]["op_type"], names["totals"]["duration_ns"], strict=True)) == rows(job, TOTALS)


def test_the_database_for_a_bi_tool_stands_on_its_own(job, monkeypatch):
    monkeypatch.chdir(job.parent)
    exec(SNIPPETS["A BI tool"], {})
    with duckdb.connect("profile.duckdb", read_only=True) as database:
        assert database.execute(TOTALS).fetchall() == rows(job, TOTALS)
