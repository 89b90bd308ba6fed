"""How stages share the cores, and in which order they run."""

import pytest

from ascendql.engine.holding import Holdings
from ascendql.engine.plan import longest_chain_first
from ascendql.engine.schedule import run_concurrently
from ascendql.engine.session import open_database, scalar, share_cores, usable_cores


@pytest.mark.parametrize(("cores", "most", "queries", "threads"), [(1, 4, 1, 1), (2, 4, 2, 1), (16, 4, 4, 13)])
def test_queries_and_shared_threads_add_up_to_the_cores(monkeypatch, cores, most, queries, threads):
    monkeypatch.setattr("ascendql.engine.session.usable_cores", lambda connection: cores)
    with open_database(memory_limit=10**11) as connection:
        assert share_cores(connection, most) == queries
        assert scalar(connection, "SELECT current_setting('threads')") == threads


def test_each_query_of_a_chain_may_use_all_cores(monkeypatch):
    monkeypatch.setattr("ascendql.engine.session.usable_cores", lambda connection: 2)
    with open_database(memory_limit=10**11) as connection:
        assert share_cores(connection, 4, is_chain=True) == 2
        assert scalar(connection, "SELECT current_setting('threads')") == 2


@pytest.mark.parametrize(("gigabytes", "threads"), [(0.3, 2), (1, 2), (2, 4), (10, 21), (1000, 192)])
def test_192_cores_are_used_only_as_far_as_the_memory_limit_allows(monkeypatch, gigabytes, threads):
    monkeypatch.setattr("ascendql.engine.session.usable_cores", lambda connection: 192)
    with open_database(memory_limit=int(gigabytes * 10**9)) as connection:
        assert share_cores(connection, 2) + scalar(connection, "SELECT current_setting('threads')") - 1 == threads


@pytest.mark.parametrize(("threads", "allowed", "expected"), [(1, 8, 1), (8, 3, 3)])
def test_cores_are_bounded_by_the_option_and_by_the_process(monkeypatch, threads, allowed, expected):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: set(range(allowed)), raising=False)
    with open_database(threads=threads) as connection:
        assert usable_cores(connection) == expected


@pytest.mark.parametrize("fillers", [set(), {"reads a"}])
def test_a_large_table_is_used_up_before_another_is_begun(fillers):
    waits = {"a": (), "b": (), "reads b": ("b",), "reads a": ("a",)}
    holdings, order = Holdings(waits), []

    def work(name, cursor):
        order.extend([name, *(f"drop {table}" for table in holdings.finish(name, is_large=name in "ab"))])

    with open_database() as connection:
        run_concurrently(connection, waits, work, 1, fillers, holdings.last_readers)
    assert order == ["a", "reads a", "drop a", "b", "reads b", "drop b"]


def test_a_table_is_held_until_the_readers_of_its_views_are_done():
    holdings = Holdings({"table": (), "view": ("table",), "outer": ("view",), "x": ("outer",), "y": ("view", "table")})
    assert holdings.finish("table", is_large=True) == []
    assert holdings.finish("view", is_view=True) == holdings.finish("outer", is_view=True) == []
    assert holdings.last_readers() == set()
    assert holdings.finish("y") == []
    assert holdings.last_readers() == {"x"}
    assert holdings.finish("x") == ["table"]


def test_a_failure_stops_the_idle_workers_and_nothing_that_waits_for_it_runs():
    started = []

    def work(name, cursor):
        started.append(name)
        raise LookupError(name)

    with open_database() as connection, pytest.raises(LookupError, match="a"):
        run_concurrently(connection, {"a": (), "reads a": ("a",)}, work, 3)
    assert started == ["a"]


def test_the_longest_chain_is_begun_first():
    waits = {"lone": (), "writes lone": ("lone",), "a": (), "b": ("a",), "writes b": ("b",)}
    assert list(longest_chain_first(waits)) == ["a", "lone", "b", "writes lone", "writes b"]


def test_fillers_wait_until_nothing_else_is_ready():
    waits = {"a": (), "writes a": ("a",), "b": ("a",), "writes b": ("b",), "c": ("b",)}
    order = []
    with open_database() as connection:
        run_concurrently(connection, waits, lambda name, cursor: order.append(name), 1, {"writes a", "writes b"})
    assert order == ["a", "b", "c", "writes a", "writes b"]
