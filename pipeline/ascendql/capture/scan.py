"""Fills sources from SQLite tables, losing nothing: no row, no fraction, no low bit of a large integer."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path

import duckdb

from ascendql.capture.database import Database, StoredColumn, open_copy
from ascendql.capture.model import Workspace
from ascendql.capture.screen import MAX_INTEGER
from ascendql.capture.sources import Source
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection, create_empty, scalar
from ascendql.engine.stage import Stage
from ascendql.errors import DatabaseError

# sqlite_scan() reads a table in ranges of this many row ids.
_ROWS_PER_RANGE = 122_880
_TEXT_TYPES, _REAL_TYPES = ("CHAR", "CLOB", "TEXT"), ("REAL", "FLOA", "DOUB")

# By SQLite type: a quality code, the end of its message, the new value and the rows that get it. @ is the column.
_NOT_NUMERIC = (
    "values_not_numeric",
    "text in place of a number; it was read as NULL",
    "NULL",
    "typeof(@) IN ('text', 'blob')",
)
_NOT_NUMERIC_TEXT = (*_NOT_NUMERIC[:3], "@ NOT IN ('', 'N/A') AND CAST(@ AS NUMERIC) <> @")
_OUT_OF_RANGE = (
    "values_out_of_range",
    "a number too large to be real; it was read as NULL",
    "NULL",
    f"abs(CAST(@ AS REAL)) > {MAX_INTEGER}",
)
_MENDED = "mend(CAST(@ AS BLOB))"
_REPAIRS = {
    "REAL": [_NOT_NUMERIC],
    "INTEGER": [
        _NOT_NUMERIC,
        ("values_rounded", "fractions; they were rounded", "CAST(round(@) AS INTEGER)", "typeof(@) = 'real'"),
    ],
    "TEXT": [
        ("", "", "CAST(@ AS TEXT)", "typeof(@) NOT IN ('text', 'null')"),
        (
            "invalid_utf8",
            "bytes that are not UTF-8; they were replaced",
            _MENDED,
            f"@ GLOB '*[^ -~]*' AND @ <> {_MENDED}",
        ),
    ],
}


def load_sqlite_extension(connection: Connection) -> None:
    """Load the extension from its package: INSTALL would download it, and NPU clusters are usually offline."""
    folder = files("duckdb_extension_sqlite_scanner") / "extensions" / f"v{duckdb.__version__}"
    connection.execute(f"LOAD {literal(str(folder / 'sqlite_scanner.duckdb_extension'))}")
    # The parallel scan loses the last row of a table of 122,880 x k rows.
    connection.execute("SET GLOBAL sqlite_disable_multithreaded_scans = true")


@dataclass(frozen=True)
class Scan:
    """One stored table, read as one source."""

    source: Source
    database: Database
    table: str

    @cached_property
    def stored(self) -> dict[str, StoredColumn]:
        return self.database.tables[self.table.lower()]

    @cached_property
    def columns(self) -> dict[str, StoredColumn]:
        """The declared columns that this version of the table has."""
        names = {column: self.source.stored_name(column, self.stored) for column in self.source.kinds}
        return {column: self.stored[name] for column, name in names.items() if name}

    @cached_property
    def rest(self) -> list[StoredColumn]:
        taken = {*self.source.ignored, *(column.name.lower() for column in self.columns.values())}
        return [column for name, column in self.stored.items() if name not in taken] if self.source.rest else []

    @cached_property
    def has_rows(self) -> bool:
        return bool(self.database.query(f"SELECT 1 FROM {self.table} LIMIT 1"))

    @cached_property
    def count(self) -> int:
        return int(self.database.query(f"SELECT count(*) FROM {self.table}")[0][0])

    @cached_property
    def is_read_in_ranges(self) -> bool:
        """A scan of an attached file takes a lock for every cell; sqlite_scan() takes none, and a third less time.

        But it loses the last row of a table of 122,880 x k rows, and is slow if the row ids have gaps.
        """
        if self.count < _ROWS_PER_RANGE // 2 or self.count % _ROWS_PER_RANGE == 0:
            return False
        ends = ", ".join(f"(SELECT {end}(_rowid_) FROM {self.table})" for end in ("min", "max"))
        return self.database.query(f"SELECT {ends}") == [(1, self.count)]

    @cached_property
    def types(self) -> dict[StoredColumn, str]:
        kinds = {column: self.source.kinds[name] for name, column in self.columns.items()}
        return {column: self._type(column, kind) for column, kind in (kinds | dict.fromkeys(self.rest, "real")).items()}

    def _type(self, column: StoredColumn, kind: str) -> str:
        if kind == "text" or any(word in column.declared for word in _TEXT_TYPES):
            return "TEXT"
        if kind == "real" or any(word in column.declared for word in _REAL_TYPES):
            return "REAL"
        if kind == "clock":
            # Below 2^53 a double holds integers and fractions alike. Above it, there are no fractions.
            ((large,),) = self.database.query(f"SELECT max({identifier(column.name)}) >= {2**53} FROM {self.table}")
            return "INTEGER" if large else "REAL"
        return "INTEGER"

    def select(self, table: str) -> str:
        values = {"row_id": "row_number() OVER ()"}
        if self.database.device_id is not None:
            values["device_id"] = str(self.database.device_id)
        for name, column in self.columns.items():
            values[name] = value = self._value(column, self.source.kinds[name])
            if self.source.kinds[name] == "clock":
                values[f"{name}_frac"] = f"{value} - CAST({value} AS BIGINT)" if self.types[column] == "REAL" else "0"
        if self.source.rest:
            values[self.source.rest] = f"[{', '.join(self._value(column, 'real') for column in self.rest)}]"
        columns = ", ".join(values.get(name, "NULL") for name in self.source.stage.columns)
        return f"SELECT {columns} FROM {table}"

    def _value(self, column: StoredColumn, kind: str) -> str:
        if kind == "text":
            # This fails on invalid UTF-8, which would pass the scan and break the Parquet file.
            return f"decode(encode({column.alias}))"
        if self.types[column] == "TEXT":
            return f"nullif(nullif({column.alias}, ''), 'N/A')"
        return column.alias


def find_scan(source: Source, database: Database) -> Scan | None:
    """None if the table is absent or empty, which is no error. A missing required column is an error."""
    table = database.find_table(source.tables)
    if table is None or not (scan := Scan(source, database, table)).has_rows:
        return None
    if missing := [column for column in source.required if column not in scan.columns]:
        raise DatabaseError(
            f"{database.path} cannot be read: its table {table} has no column {', '.join(missing)}. "
            f"Its layout is unknown to ascendql{database.written_by}. Export the capture with another version of CANN.",
            database.device_id,
        )
    return scan


def scan_loaders(scans: Sequence[Scan], workspace: Workspace) -> dict[str, Loader]:
    """A loader for each source that has a scan. A source with several, one per device, gets the rows of all."""
    for database in {scan.database for scan in scans if scan.database.is_rolled_back}:
        message = (
            f"{database.path} was still being written: it has a -journal file. Only what was committed was read, "
            "so data may be missing. Export the capture again."
        )
        workspace.notes.add("write_interrupted", message, device_id=database.device_id)
    names = dict.fromkeys(scan.source.stage.name for scan in scans)
    return dict.fromkeys(names, Loader(partial(_load, scans, workspace)))


def _load(scans: Sequence[Scan], workspace: Workspace, cursor: Connection, stage: Stage) -> bool:
    create_empty(cursor, stage.name, stage.columns)
    for scan in scans:
        if scan.source.stage.name == stage.name:
            try:
                _insert(scan, [other for other in scans if other.database is scan.database], workspace, cursor)
            except (duckdb.InterruptException, duckdb.OutOfMemoryException):
                raise
            except (duckdb.Error, UnicodeDecodeError) as error:
                raise scan.database.error(f"table {scan.table}: {str(error).splitlines()[0]}") from error
    return True


def _insert(scan: Scan, neighbours: Iterable[Scan], workspace: Workspace, cursor: Connection) -> None:
    database = scan.database
    rows = None
    with suppress(duckdb.TypeMismatchException, duckdb.ConversionException, UnicodeDecodeError):
        copy = database.shared_copy({other.table.lower(): other.types for other in neighbours})
        rows = _insert_from(scan, copy, cursor)
    if rows is None:
        copy = database.private_copy({scan.table.lower(): scan.types})
        _coerce(scan, copy, workspace)
        rows = _insert_from(scan, copy, cursor)
        shutil.rmtree(copy.parent)
    if rows != scan.count:
        raise database.error(f"its table {scan.table} has {scan.count} rows, but {rows} were read")


def _insert_from(scan: Scan, copy: Path, cursor: Connection) -> int:
    name = scan.source.stage.name
    if scan.is_read_in_ranges:
        table = f"sqlite_scan({literal(copy)}, {literal(scan.table.lower())})"
        return int(scalar(cursor, f"INSERT INTO {name} {scan.select(table)}"))
    cursor.execute(f"ATTACH {literal(copy)} AS file_{name} (TYPE sqlite, READ_ONLY)")
    try:
        return int(scalar(cursor, f"INSERT INTO {name} {scan.select(f'file_{name}.{scan.table}')}"))
    finally:
        cursor.execute(f"DETACH file_{name}")


def _coerce(scan: Scan, copy: Path, workspace: Workspace) -> None:
    """Give each value of a private copy its column's type, and count those that this changes."""
    with scan.database.naming_errors(), closing(open_copy(copy)) as connection:
        connection.create_function("mend", 1, lambda text: text.decode(errors="replace"))
        source = scan.source
        texts = {column for name, column in scan.columns.items() if source.kinds[name] == "text"}
        opaque = {column for name, column in scan.columns.items() if name in source.opaque}
        for column, kind in scan.types.items():
            screens = [] if column in texts | opaque or column.is_rowid else [_OUT_OF_RANGE]
            # A number in a TEXT column is cast later, so other text must go too.
            repairs = [_NOT_NUMERIC_TEXT] if kind == "TEXT" and column not in texts else []
            for code, outcome, replacement, condition in (*repairs, *screens, *_REPAIRS[kind]):
                statement = f"UPDATE {scan.table} SET @ = {replacement} WHERE {condition}".replace("@", column.alias)
                changed = connection.execute(statement).rowcount
                if code:
                    message = f"{scan.database.label} {scan.table}.{column.name} holds {outcome}."
                    workspace.notes.add(code, message, changed, scan.database.device_id)
