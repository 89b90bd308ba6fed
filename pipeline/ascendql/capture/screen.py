"""Removes from a loaded source what cannot be true: numbers that are too large, and rows stored twice."""

from functools import partial

from ascendql.capture.model import Notes
from ascendql.capture.sources import Source
from ascendql.engine.quoting import identifier
from ascendql.engine.repeats import may_repeat
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection, scalar
from ascendql.engine.stage import Stage

# As an instant, 2^62 ns is the year 2116. Sizes and counts are added up, so their limit is lower: 17 TB.
MAX_INTEGER, MAX_REAL, MAX_AMOUNT = 2**62, 2**53, 2**44


def screened(loader: Loader, source: Source | None, notes: Notes) -> Loader:
    if source is None or not (source.files or source.layout) or loader.view:
        return loader
    return Loader(partial(_load, loader, source, notes), loader.after)


def _load(loader: Loader, source: Source, notes: Notes, cursor: Connection, stage: Stage) -> bool:
    if not loader.load(cursor, stage):
        return False
    _clear_large_numbers(source, notes, cursor)
    if source.identity:
        _drop_repeated_rows(source, notes, cursor)
    return True


def _place(source: Source) -> str:
    if source.layout:
        return f"The raw stream {source.layout.streams[0]}"
    if not source.tables:
        return source.files[0]
    file = "the database" if source.files[0] == "unified" else source.files[0].rpartition("/")[2]
    return f"The table {source.tables[0]} of {file}"


def _clear_large_numbers(source: Source, notes: Notes, cursor: Connection) -> None:
    """Otherwise a later stage would overflow, and could not name the file."""
    limits = {
        name: MAX_AMOUNT if name in source.amounts else MAX_REAL if kind == "real" else MAX_INTEGER
        for name, kind in source.kinds.items()
        if kind in ("integer", "real", "clock") and name not in source.opaque
    }
    table = source.stage.name
    too_large = {name: f"{identifier(name)} NOT BETWEEN {-limit} AND {limit}" for name, limit in limits.items()}
    # DuckDB answers this from the table's statistics.
    if not limits or not scalar(cursor, f"SELECT count(*) FROM {table} WHERE {' OR '.join(too_large.values())}"):
        return
    for name, condition in too_large.items():
        changed = scalar(cursor, f"UPDATE {table} SET {identifier(name)} = NULL WHERE {condition}")
        title = source.spellings.get(name, [name])[0]
        message = f"{_place(source)} holds a number too large to be real in the column {title}; it was read as NULL."
        notes.add("values_out_of_range", message, changed)


def _drop_repeated_rows(source: Source, notes: Notes, cursor: Connection) -> None:
    table, first = source.stage.name, identifier(source.identity[0])
    key = ", ".join(map(identifier, source.identity))
    timed = f"FROM {table} WHERE {first} IS NOT NULL"
    if may_repeat(cursor, timed, source.identity):
        repeated = f"SELECT rowid {timed} QUALIFY row_number() OVER (PARTITION BY {key} ORDER BY rowid) > 1"
        if source.runs_by:
            within = f"PARTITION BY {identifier(source.runs_by)} ORDER BY rowid"
            begins = f"SELECT rowid, *, {first} IS DISTINCT FROM lag({first}) OVER ({within}) AS _begins {timed}"
            runs = f"SELECT *, count_if(_begins) OVER ({within}) AS _run FROM ({begins})"
            repeated = f"SELECT rowid FROM ({runs}) QUALIFY _run > min(_run) OVER (PARTITION BY {key})"
        dropped = scalar(cursor, f"DELETE FROM {table} WHERE rowid IN ({repeated})")
        message = f"{_place(source)} holds rows twice; each was used once."
        notes.add("rows_repeated", message, dropped, severity="info")
