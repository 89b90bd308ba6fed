"""A database that is lent out again shows nothing of its last borrower."""

import duckdb
import pytest

from ascendql.capture.scan import load_sqlite_extension
from ascendql.engine.reuse import borrow_database
from ascendql.engine.session import open_database, scalar

SORTED = "SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY hash(range)) AS n FROM range(3000000))"


@pytest.fixture(autouse=True)
def no_idle_database(monkeypatch):
    monkeypatch.setattr("ascendql.engine.reuse._idle", [])


def has_sqlite(connection):
    return bool(scalar(connection, "SELECT count(*) FROM duckdb_functions() WHERE function_name = 'sqlite_scan'"))


def test_the_next_borrower_finds_the_extension_and_nothing_else():
    with borrow_database() as first:
        load_sqlite_extension(first)
        first.execute(
            """CREATE TABLE t AS SELECT 1; CREATE TEMP TABLE u AS SELECT 1; CREATE VIEW v AS FROM t;
            CREATE MACRO m() AS 1; CREATE SCHEMA store; ATTACH ':memory:' AS other"""
        )
    with borrow_database() as second:
        assert has_sqlite(second)
        assert second.execute("SHOW ALL TABLES").fetchall() == []
        second.cursor().execute("CREATE MACRO m() AS 2; CREATE SCHEMA store; ATTACH ':memory:' AS other")
        assert scalar(second, "SELECT m()") == 2


def test_two_borrowers_at_once_have_a_database_each():
    with borrow_database():
        pass
    with borrow_database() as first, borrow_database() as second:
        first.execute("CREATE TABLE t AS SELECT 1")
        assert second.execute("SHOW ALL TABLES").fetchall() == []


def test_each_borrower_has_its_own_limits():
    threads = "SELECT current_setting('threads')"
    with borrow_database(memory_limit=10**9):
        pass
    with borrow_database(memory_limit=2 * 10**7, threads=3) as tight:
        assert scalar(tight, threads) == 3
        with pytest.raises(duckdb.OutOfMemoryException):
            scalar(tight, SORTED)
    with borrow_database() as wide, open_database() as fresh:
        assert scalar(wide, threads) == scalar(fresh, threads)
        assert scalar(wide, SORTED) == 3_000_000


def test_a_database_that_spilled_or_failed_is_not_lent_again(tmp_path):
    with borrow_database(tmp_path, 3 * 10**7, 1) as spilling:
        load_sqlite_extension(spilling)
        spilling.execute("CREATE TABLE t AS SELECT hash(range) FROM range(5000000)")
        assert (tmp_path / "spill").exists()
    with pytest.raises(LookupError), borrow_database() as failing:
        assert not has_sqlite(failing)
        load_sqlite_extension(failing)
        raise LookupError
    with borrow_database() as last:
        assert not has_sqlite(last)
