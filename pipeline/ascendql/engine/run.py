"""Makes the tables that some outputs need, audits them, and drops each one after its last reader."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from ascendql.engine.arrow import Piece, insert_pieces
from ascendql.engine.graph import Graph
from ascendql.engine.holding import Holdings
from ascendql.engine.macros import missing_macros
from ascendql.engine.plan import depth_first, longest_chain_first, plan_reads
from ascendql.engine.python_run import python_pieces
from ascendql.engine.quoting import Columns, column_definitions, identifier, select_rows
from ascendql.engine.repeats import may_repeat
from ascendql.engine.schedule import run_concurrently
from ascendql.engine.session import Connection, attach_store, create_empty, scalar, share_cores
from ascendql.engine.stage import Stage, can_have_rows
from ascendql.errors import StageError

# A longer table takes a block of 256 kB for each column, so it is worth dropping.
_ROWS_PER_VECTOR = 2048


@dataclass(frozen=True)
class Loader:
    """Fills a table from outside. `load` creates the table, and returns whether it may have rows."""

    load: Callable[[Connection, Stage], bool]
    after: tuple[str, ...] = ()
    view: bool = False


@dataclass(frozen=True)
class Sink:
    """An output, such as a file, made from finished tables. With `if_rows`, it is skipped if they are all empty.

    `macros` names the macros that its SQL calls. With `can_wait`, it runs when a core is idle, unless memory is short.
    If they are all empty, `shortcut` is tried first. It needs no database, and returns whether it made the output.
    """

    name: str
    reads: tuple[str, ...]
    run: Callable[[Connection], object]
    if_rows: bool = False
    macros: tuple[str, ...] = ()
    can_wait: bool = False
    shortcut: Callable[[], bool] = lambda: False


@dataclass(frozen=True)
class Settings:
    """`stamp` gives the SQL of a stamp column for a table with these columns. `progress` gets done and total.

    Up to `workers` stages run at once, if there are as many cores. With `is_chain`, each may use all of them.
    A stage whose inputs have at most `small_rows` rows is always stored as a table, because each reader would have to
    plan a view again. Larger tables are compressed into the file `store`, if one is given.
    The stages in `skipped` do not run, and their tables are empty.
    `few_rows` says that all inputs are small, even those that are views. Memory then has no say in the order of stages.
    """

    stamp: Callable[[str, Columns], str] = lambda name, columns: "NULL"
    workers: int = 2
    audit_private: bool = False
    small_rows: int = 20_000
    store: Path | None = None
    loader_macros: tuple[str, ...] = ()
    progress: Callable[[int, int], None] = lambda done, total: None
    skipped: frozenset[str] = frozenset()
    is_chain: bool = False
    few_rows: bool = False


def query_loader(sql: str, view: bool = False) -> Loader:
    def load(cursor: Connection, stage: Stage) -> bool:
        return bool(scalar(cursor, f"CREATE {'VIEW' if view else 'TABLE'} {identifier(stage.name)} AS {sql}")) or view

    return Loader(load, view=view)


def arrow_loader(pieces: Callable[[], Iterable[Piece]], after: tuple[str, ...] = ()) -> Loader:
    """Fills a source from Arrow tables or batches, holding one at a time. A column that they lack is NULL."""

    def load(cursor: Connection, stage: Stage) -> bool:
        create_empty(cursor, stage.name, stage.columns)
        return insert_pieces(cursor, identifier(stage.name), pieces()) > 0

    return Loader(load, after)


def run_stages(
    connection: Connection, graph: Graph, loaders: Mapping[str, Loader], sinks: Sequence[Sink], settings: Settings
) -> dict[str, float]:
    """Run the sinks and the stages that they depend on, on a fresh database. Return the seconds that each took.

    A table in `loaders` is loaded rather than computed. A source without a loader has its default rows, or none.
    """
    defaults = {s.name: query_loader(select_rows(s.columns, s.default_rows)) for s in graph if s.default_rows}
    loaders = {**defaults, **loaders}
    attach_store(connection, settings.store)
    waits = plan_reads(graph, loaders, {sink.name: sink.reads for sink in sinks}, settings.skipped)
    run = _Run(graph, loaders, {sink.name: sink for sink in sinks}, settings, dict(waits))
    for name in loaders.keys() & waits.keys():
        waits[name] = tuple(other for other in loaders[name].after if other in waits)
    fillers = {sink.name for sink in sinks if sink.can_wait and settings.store is None}
    workers = share_cores(connection, settings.workers, settings.is_chain)
    order = depth_first(waits, waits)
    if settings.few_rows:
        order = longest_chain_first(order)
    run_concurrently(connection, order, run.work, workers, fillers, run.last_readers)
    return run.seconds


@dataclass
class _Run:
    graph: Graph
    loaders: Mapping[str, Loader]
    sinks: Mapping[str, Sink]
    settings: Settings
    reads: Mapping[str, tuple[str, ...]]
    # The row count of each table that is not empty. A view counts as infinity, since its count is unknown.
    rows: dict[str, float] = field(default_factory=dict)
    created: set[str] = field(default_factory=set)
    macros: set[str] = field(default_factory=set)
    # The DuckDB table that holds each stage's rows. A stage without an entry is a view, so its inputs must stay.
    tables: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)
    finished: int = 0

    def __post_init__(self) -> None:
        self.holdings = Holdings(self.reads)

    def work(self, name: str, cursor: Connection) -> None:
        started = time.perf_counter()
        ran = self._sink(self.sinks[name], cursor) if name in self.sinks else self._table(self.graph[name], cursor)
        if ran:
            self.seconds[name] = time.perf_counter() - started
        with self.lock:
            self.finished += 1
            self.settings.progress(self.finished, len(self.reads))
            rows, is_stored = self.rows.get(name, 0), name in self.tables
            is_large = is_stored and rows > min(self.settings.small_rows, _ROWS_PER_VECTOR)
            unused = self.holdings.finish(name, is_view=bool(rows) and not is_stored, is_large=is_large)
        for other in unused:
            cursor.execute(f"DROP TABLE {self.tables[other]}")

    def last_readers(self) -> set[str]:
        with self.lock:
            return self.holdings.last_readers()

    def _prepare(self, cursor: Connection, tables: Sequence[str], macros: Iterable[str]) -> None:
        """Create the macros that a query calls, and an empty table for each of its inputs that was skipped."""
        with self.lock:
            for name in set(tables) - self.created:
                create_empty(cursor, name, self.graph[name].columns)
                self.created.add(name)
            for statement in missing_macros(self.graph.macros, macros, self.macros):
                cursor.execute(statement)

    def _sink(self, sink: Sink, cursor: Connection) -> bool:
        if not any(name in self.rows for name in sink.reads) and (sink.if_rows or sink.shortcut()):
            return False
        self._prepare(cursor, sink.reads, sink.macros)
        sink.run(cursor)
        return True

    def _table(self, stage: Stage, cursor: Connection) -> bool:
        if stage.name in self.loaders:
            rows = self._load(stage, self.loaders[stage.name], cursor)
        else:
            own_rows = stage.name not in self.settings.skipped and can_have_rows(stage.rows_need, self.rows)
            if not own_rows and not any(part in self.rows for part in stage.parts):
                return False
            try:
                rows = self._compute(stage, own_rows, cursor)
                if rows > 1 and stage.header.grain and (stage.public or self.settings.audit_private):
                    _audit(stage, cursor)
            except duckdb.Error as error:
                raise StageError(f"{stage.path}: {error}") from error
        with self.lock:
            self.created.add(stage.name)
            if rows:
                self.rows[stage.name] = rows
        return True

    def _load(self, stage: Stage, loader: Loader, cursor: Connection) -> float:
        self._prepare(cursor, (), self.settings.loader_macros)
        if not loader.load(cursor, stage):
            create_empty(cursor, stage.name, stage.columns)
            return 0
        if loader.view:
            return math.inf
        self.tables[stage.name] = identifier(stage.name)
        return int(scalar(cursor, f"SELECT count(*) FROM {identifier(stage.name)}"))

    def _compute(self, stage: Stage, own_rows: bool, cursor: Connection) -> float:
        """Make the stage's table or view, and return its number of rows."""
        name, own = identifier(stage.name), {c: kind for c, kind in stage.columns.items() if c not in stage.stamps}
        most_rows = max((self.rows.get(other, 0) for other in self.reads[stage.name]), default=0)
        small = self.settings.few_rows or most_rows <= self.settings.small_rows
        selects = [self._conform(stage, identifier(p), self.graph[p].columns) for p in stage.parts if p in self.rows]
        if own_rows and stage.code:
            rows = self._call(stage, f"store.{name}", own, cursor)
            selects.append(self._conform(stage, f"store.{name}", own))
            if stage.parts:
                rows = self._store(stage, name, " UNION ALL ".join(selects), cursor)
                cursor.execute(f"DROP TABLE store.{name}")
            else:
                cursor.execute(f"CREATE VIEW {name} AS {selects[0]}")
            return rows
        if own_rows:
            self._prepare(cursor, stage.reads, stage.macros)
            if not (small or stage.header.inline or stage.parts):
                rows = self._store(stage, f"store.{name}", stage.sql, cursor)
                # The stamps are the same in every row, so this view adds them and they are not stored.
                cursor.execute(f"CREATE VIEW {name} AS {self._conform(stage, f'store.{name}', own)}")
                return rows
            selects.append(self._conform(stage, f"({stage.sql})", own) if stage.public or stage.parts else stage.sql)
        if small:
            return self._store(stage, name, " UNION ALL ".join(selects), cursor)
        cursor.execute(f"CREATE VIEW {name} AS {' UNION ALL '.join(selects)}")
        return math.inf

    def _call(self, stage: Stage, table: str, columns: Columns, cursor: Connection) -> int:
        """Fill `table` with what the function of a Python stage returns."""
        self._prepare(cursor, stage.reads, stage.macros)
        self.tables[stage.name] = table
        cursor.execute(f"CREATE TABLE {table} ({column_definitions(columns)})")
        return insert_pieces(cursor, table, python_pieces(stage, columns, cursor))

    def _store(self, stage: Stage, table: str, query: str, cursor: Connection) -> int:
        self.tables[stage.name] = table
        return int(scalar(cursor, f"CREATE TABLE {table} AS {query}"))

    def _conform(self, stage: Stage, table: str, has: Columns) -> str:
        """Select the columns of `stage`, in its order and types, from a table that may lack some."""

        def value(name: str) -> str:
            if name in has:
                return identifier(name)
            return self.settings.stamp(name, has) if name in stage.stamps else "NULL"

        columns = ", ".join(
            f"CAST({value(name)} AS {kind}) AS {identifier(name)}" for name, kind in stage.columns.items()
        )
        return f"SELECT {columns} FROM {table}"


def _audit(stage: Stage, cursor: Connection) -> None:
    if not may_repeat(cursor, f"FROM {identifier(stage.name)}", stage.header.grain):
        return
    key = ", ".join(map(identifier, stage.header.grain))
    twice = cursor.execute(f"SELECT {key} FROM {identifier(stage.name)} GROUP BY {key} HAVING count(*) > 1 LIMIT 1")
    for row in twice.fetchall():
        found = ", ".join(f"{name} = {value!r}" for name, value in zip(stage.header.grain, row, strict=True))
        raise StageError(f"{stage.path}: its grain is not unique: several rows have {found}.")
