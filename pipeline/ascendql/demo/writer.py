"""Writes rows into the SQLite files of one folder."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import Any

from ascendql.demo.schema import SCHEMA, SQL_TYPES, TIME_COLUMN
from ascendql.demo.units import Row


class Tables:
    """Buffered writer for one sqlite directory."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir(parents=True)
        self.directory = directory
        self.rows: dict[str, list[Row]] = defaultdict(list)
        self.connections: dict[str, sqlite3.Connection] = {}

    def add(self, table: str, *row: Any) -> None:
        self.rows[table].append(row)

    def create(self, table: str) -> sqlite3.Connection:
        database, columns = SCHEMA[table]
        if database not in self.connections:
            self.connections[database] = sqlite3.connect(self.directory / f"{database}.db")
            self.connections[database].executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
        parts = (column.partition(":") for column in columns.split())
        declared = ", ".join(f"{name} {SQL_TYPES[kind]}" for name, _, kind in parts)
        self.connections[database].execute(f"CREATE TABLE IF NOT EXISTS {table}({declared})")
        return self.connections[database]

    def flush(self) -> None:
        for table, rows in self.rows.items():
            if table in TIME_COLUMN:
                rows.sort(key=itemgetter(TIME_COLUMN[table]))
            self.create(table).executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        self.rows.clear()

    def close(self) -> None:
        self.flush()
        for connection in self.connections.values():
            connection.commit()
            connection.close()
