"""Writes rows into SQLite files."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from operator import itemgetter
from pathlib import Path
from typing import Any

from ascendql.demo.schema import SCHEMA, SQL_TYPES, TIME_COLUMN
from ascendql.demo.units import Row


class Tables:
    """Takes rows and keeps none, for the forms of capture that have no split databases."""

    def __init__(self) -> None:
        self.rows: dict[str, list[Row]] = defaultdict(list)

    def add(self, table: str, *row: Any) -> None:
        self.rows[table].append(row)

    def declare(self, table: str) -> None:
        """Have the table exist even if it gets no row."""

    def flush(self) -> None:
        self.rows.clear()

    def close(self) -> None:
        self.flush()


class Database(Tables):
    """Buffered writer for one SQLite file. A table is created with its first row."""

    def __init__(self, path: Path, tables: Mapping[str, str]) -> None:
        super().__init__()
        self.tables = tables
        self.connection = sqlite3.connect(path)
        self.connection.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")

    def declare(self, table: str) -> None:
        parts = (column.partition(":") for column in self.tables[table].split())
        declared = ", ".join(f"{name} {SQL_TYPES[kind]}" for name, _, kind in parts)
        self.connection.execute(f"CREATE TABLE IF NOT EXISTS {table}({declared})")

    def insert(self, table: str, rows: list[Row]) -> None:
        self.declare(table)
        self.connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    def flush(self) -> None:
        for table, rows in self.rows.items():
            self.insert(table, rows)
        self.rows.clear()

    def close(self) -> None:
        self.flush()
        self.connection.commit()
        self.connection.close()


class SqliteTables(Tables):
    """Buffered writer for one sqlite directory, whose tables are spread over many files."""

    def __init__(self, directory: Path) -> None:
        super().__init__()
        directory.mkdir(parents=True)
        self.directory = directory
        self.databases: dict[str, Database] = {}

    def holder(self, table: str) -> Database:
        name, _ = SCHEMA[table]
        if name not in self.databases:
            tables = {other: columns for other, (file, columns) in SCHEMA.items() if file == name}
            self.databases[name] = Database(self.directory / f"{name}.db", tables)
        return self.databases[name]

    def declare(self, table: str) -> None:
        self.holder(table).declare(table)

    def flush(self) -> None:
        for table, rows in self.rows.items():
            if table in TIME_COLUMN:
                rows.sort(key=itemgetter(TIME_COLUMN[table]))
            self.holder(table).insert(table, rows)
        self.rows.clear()

    def close(self) -> None:
        self.flush()
        for database in self.databases.values():
            database.close()
