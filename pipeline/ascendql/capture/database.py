"""One SQLite file of a capture: its schema, and private copies that DuckDB can attach.

DuckDB believes a column's declared type, and the vendor's declarations are wrong: fractions sit in INTEGER columns,
and integers above 2^53 in NUMERIC ones. So it attaches a copy in which we have declared the types again. The copy
also keeps a WAL-mode file from growing siblings in the capture, and drops the file's views, whose SQL DuckDB would run.
"""

import shutil
import sqlite3
import struct
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascendql.errors import DatabaseError

_COLUMNS = """SELECT t.name, c.name, c.cid, upper(c.type), c.pk AND (SELECT max(pk) FROM pragma_table_info(t.name)) = 1
FROM (SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 LIMIT -1) AS t,
pragma_table_info(t.name) AS c ORDER BY c.cid"""
_NEW_SCHEMA = "ascendql_schema"
# The first bytes of a journal whose transaction did not end.
_OPEN_JOURNAL = bytes.fromhex("d9d505f920a163d7")


@dataclass(frozen=True)
class StoredColumn:
    name: str
    position: int
    declared: str
    is_rowid: bool

    @property
    def alias(self) -> str:
        """Its name in a copy."""
        return f"c{self.position}"


# The SQLite type to read each column as, by table name in lower case.
Types = Mapping[str, Mapping[StoredColumn, str]]


class Database:
    """An absent or empty file is a database without tables. `label` is its name inside the capture.

    `written_by` names the versions that recorded it, in brackets, for the message about an unknown layout.
    """

    def __init__(
        self, path: Path, label: str, scratch: Path, device_id: int | None = None, written_by: str = ""
    ) -> None:
        self.path, self.label, self.device_id, self.written_by = path, label, device_id, written_by
        self.is_rolled_back = False
        self._scratch = scratch
        self._lock = threading.Lock()
        self._copy: Path | None = None
        self._source = path
        # By table and column name, both in lower case.
        self.tables: dict[str, dict[str, StoredColumn]] = {}
        if not path.is_file() or not path.stat().st_size:
            return
        with self.naming_errors():
            if logs := [log for log in database_logs(path) if log.is_file() and log.stat().st_size]:
                self._source = self._recovered_copy(logs)
            ((self._page_size,),) = self.query("PRAGMA page_size")
            columns = self.query(_COLUMNS)
            # SQLite notices missing pages, but fills a last page that is only short with zeros.
            if self._source.stat().st_size % self._page_size:
                raise self.error("it is cut off in the middle of a page")
            for table, name, at, kind, is_only_key in columns:
                column = StoredColumn(name, at, kind, bool(is_only_key) and kind == "INTEGER")
                self.tables.setdefault(table.lower(), {})[name.lower()] = column

    def find_table(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if name.lower() in self.tables), None)

    def query(self, sql: str) -> list[Any]:
        """A few rows, read without locking or touching the file."""
        uri = f"{self._source.absolute().as_uri()}?immutable=1"
        with self.naming_errors(), closing(sqlite3.connect(uri, uri=True)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            return connection.execute(sql).fetchall()

    def error(self, cause: object) -> DatabaseError:
        return DatabaseError(
            f"{self.path} cannot be read: {cause}. Copy it again, or export the capture again.", self.device_id
        )

    @contextmanager
    def naming_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            raise self.error(error) from error

    def shared_copy(self, types: Types) -> Path:
        """The copy that all scans of this file share; `types` covers all their tables."""
        with self._lock:
            self._copy = self._copy or self.private_copy(types)
            return self._copy

    def private_copy(self, types: Types) -> Path:
        """A copy that holds only the tables of `types`, with columns named by `alias` and typed as given."""
        with self.naming_errors():
            copy = Path(shutil.copyfile(self._source, self._new_file()))
            with closing(open_copy(copy)) as connection:
                connection.execute(f"CREATE TABLE {_NEW_SCHEMA} (type, name, tbl_name, rootpage, sql)")
                pages = dict(connection.execute("SELECT lower(name), rootpage FROM sqlite_master WHERE type = 'table'"))
                for table, wanted in types.items():
                    columns = ", ".join(
                        f"{column.alias} {'INTEGER PRIMARY KEY' if column.is_rowid else wanted.get(column, 'BLOB')}"
                        for column in self.tables[table].values()
                    )
                    row = table, table, pages[table], f"CREATE TABLE {table} ({columns})"
                    connection.execute(f"INSERT INTO {_NEW_SCHEMA} VALUES ('table', ?, ?, ?, ?)", row)
            self._point_schema_at(copy, pages[_NEW_SCHEMA])
        return copy

    def _point_schema_at(self, copy: Path, page: int) -> None:
        """Make the table at `page` the copy's sqlite_master. Apple's SQLite refuses `PRAGMA writable_schema`.

        sqlite_master is the b-tree whose root follows the 100 bytes of the file's header. That root becomes an interior
        page (type 5) without cells, whose one child is `page`.
        """
        with copy.open("r+b") as file:
            reserved = file.read(100)[20]
            file.seek(100)
            file.write(struct.pack(">BHHHBI", 5, 0, 0, (self._page_size - reserved) % 65536, 0, page))

    def _new_file(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch)) / "copy.db"

    def _recovered_copy(self, logs: list[Path]) -> Path:
        """A copy with all that was committed and no more: SQLite applies a write-ahead log and undoes a journal."""
        copy = self._new_file()
        shutil.copyfile(self.path, copy)
        for log in logs:
            shutil.copyfile(log, f"{copy}-{log.name.rpartition('-')[2]}")
            with log.open("rb") as file:
                self.is_rolled_back |= file.read(len(_OPEN_JOURNAL)) == _OPEN_JOURNAL
        open_copy(copy).close()
        return copy


def database_logs(path: Path) -> tuple[Path, ...]:
    """The files beside a database that may hold a part of its content."""
    return tuple(Path(f"{path.resolve()}-{kind}") for kind in ("wal", "journal"))


def open_copy(copy: Path) -> sqlite3.Connection:
    """Open one of our own copies for writing. Leaving WAL mode also applies what is in the log."""
    connection = sqlite3.connect(copy, isolation_level=None)
    connection.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE")
    return connection
