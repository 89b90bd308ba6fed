"""Makes the tables that some outputs need, audits them, and drops each one after its last reader."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import duckdb

from ascendql.engine.graph import Graph
from ascendql.engine.quoting import Columns, identifier
from ascendql.engine.schedule import run_concurrently
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage, can_have_rows
from ascendql.errors import StageError


@dataclass(frozen=True)
class Loader:
    """Fills a table from outside. `load` creates it, under the stage's name, and says whether it may have rows."""

    load: Callable[[Connection, Stage], bool]
    after: tuple[str, ...] = ()
    view: bool = False


@dataclass(frozen=True)
class Sink:
    """Something done with finished tables. With `if_rows`, it is skipped when they are all known to be empty."""

    name: str
    reads: tuple[str, ...]
    run: Callable[[Connection], object]
    if_rows: bool = False


@dataclass(frozen=True)
class Settings:
    """`stamp` gives the SQL of a stamp column for a table with these columns. `progress` gets done and total."""

    stamp: Callable[[str, Columns], str] = lambda name, columns: "NULL"
    workers: int = 2
    audit_private: bool = False
    progress: Callable[[int, int], None] = lambda done, total: None


def query_loader(sql: str, view: bool = False) -> Loader:
    def load(cursor: Connection, stage: Stage) -> bool:
        return bool(scalar(cursor, f"CREATE {'VIEW' if view else 'TABLE'} {identifier(stage.name)} AS {sql}")) or view

    return Loader(load, view=view)


def run_stages(
    connection: Connection, graph: Graph, loaders: Mapping[str, Loader], sinks: Sequence[Sink], settings: Settings
) -> dict[str, float]:
    """Run the sinks and all that they need, on a fresh database; return the seconds that each took.

    A table in `loaders` is loaded rather than computed. A source without a loader is empty.
    """
    connection.execute(graph.macros)
    connection.execute("CREATE SCHEMA body")
    waits: dict[str, tuple[str, ...]] = {}
    for sink in sinks:
        for stage in graph.needed(sink.reads, given=[*loaders, *waits]):
            waits.setdefault(stage.name, () if stage.name in loaders else stage.inputs)
        waits[sink.name] = sink.reads
    run = _Run(graph, loaders, {sink.name: sink for sink in sinks}, settings, dict(waits))
    for name in loaders.keys() & waits.keys():
        waits[name] = tuple(other for other in loaders[name].after if other in waits)
    run_concurrently(connection, waits, run.work, settings.workers)
    return run.seconds


@dataclass
class _Run:
    graph: Graph
    loaders: Mapping[str, Loader]
    sinks: Mapping[str, Sink]
    settings: Settings
    reads: Mapping[str, tuple[str, ...]]
    filled: set[str] = field(default_factory=set)
    created: set[str] = field(default_factory=set)
    # What to drop when a name has no reader left. A name without an entry is a view, which keeps its inputs alive.
    tables: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)
    finished: int = 0

    def __post_init__(self) -> None:
        self.readers = Counter(other for names in self.reads.values() for other in names)

    def work(self, name: str, cursor: Connection) -> None:
        started = time.perf_counter()
        ran = self._sink(self.sinks[name], cursor) if name in self.sinks else self._table(self.graph[name], cursor)
        if ran:
            self.seconds[name] = time.perf_counter() - started
        with self.lock:
            self.finished += 1
            self.settings.progress(self.finished, len(self.reads))
            unused = [] if self._is_view(name) else self._release(name)
        for table in unused:
            cursor.execute(f"DROP TABLE {table}")

    def _is_view(self, name: str) -> bool:
        return name in self.filled and name not in self.tables

    def _release(self, name: str) -> list[str]:
        unused = []
        for other in self.reads[name]:
            self.readers[other] -= 1
            if not self.readers[other] and other in self.filled:
                unused += [self.tables[other]] if other in self.tables else self._release(other)
        return unused

    def _sink(self, sink: Sink, cursor: Connection) -> bool:
        if sink.if_rows and self.filled.isdisjoint(sink.reads):
            return False
        self._create_missing(sink.reads, cursor)
        sink.run(cursor)
        return True

    def _create_missing(self, names: Sequence[str], cursor: Connection) -> None:
        """A stage that was skipped becomes an empty table only when something that does run reads it."""
        with self.lock:
            for name in set(names) - self.created:
                create_empty(cursor, name, self.graph[name].columns)
                self.created.add(name)

    def _table(self, stage: Stage, cursor: Connection) -> bool:
        if stage.name in self.loaders:
            filled = self._load(stage, cursor)
        else:
            if own_rows := can_have_rows(stage.rows_need, self.filled):
                self._create_missing(stage.reads, cursor)
            elif self.filled.isdisjoint(stage.parts):
                return False
            try:
                filled = self._compute(stage, own_rows, cursor)
            except duckdb.Error as error:
                raise StageError(f"{stage.path}: {error}") from error
        with self.lock:
            self.created.add(stage.name)
            if filled:
                self.filled.add(stage.name)
        return True

    def _load(self, stage: Stage, cursor: Connection) -> bool:
        filled = self.loaders[stage.name].load(cursor, stage)
        if not filled:
            create_empty(cursor, stage.name, stage.columns)
        elif not self.loaders[stage.name].view:
            self.tables[stage.name] = identifier(stage.name)
        return filled

    def _compute(self, stage: Stage, own_rows: bool, cursor: Connection) -> bool:
        """Make a table or view of the stage's own query. A public or collecting stage is then a view over that."""
        name = identifier(stage.name)
        wrapped = stage.public or bool(stage.parts)
        body = f"body.{name}" if wrapped else name
        selects = [self._conform(stage, identifier(p), self.graph[p].columns) for p in stage.parts if p in self.filled]
        filled = bool(selects)
        if own_rows:
            if stage.header.inline or stage.parts:
                cursor.execute(f"CREATE VIEW {body} AS {stage.sql}")
                filled = True
            else:
                filled = bool(scalar(cursor, f"CREATE TABLE {body} AS {stage.sql}"))
                self.tables[stage.name] = body
            selects.append(self._conform(stage, body, {c: "" for c in stage.columns if c not in stage.stamps}))
        if wrapped:
            cursor.execute(f"CREATE VIEW {name} AS {' UNION ALL '.join(selects)}")
        if filled and stage.header.grain and (stage.public or self.settings.audit_private):
            _audit(stage, cursor)
        return filled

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
    key = ", ".join(map(identifier, stage.header.grain))
    twice = cursor.execute(f"SELECT {key} FROM {identifier(stage.name)} GROUP BY {key} HAVING count(*) > 1 LIMIT 1")
    if row := twice.fetchone():
        found = ", ".join(f"{name} = {value!r}" for name, value in zip(stage.header.grain, row, strict=True))
        raise StageError(f"{stage.path}: its grain is not unique: several rows have {found}.")
