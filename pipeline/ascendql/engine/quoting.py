"""The only ways in which outside text enters a statement.

Bound parameters are not used: the first one makes DuckDB import pandas, which costs more than a small run.
"""

import glob
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

Columns = Mapping[str, str]


def identifier(name: str) -> str:
    return '"' + _without_nul(name).replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    return "'" + _without_nul(str(value)).replace("'", "''") + "'"


def _without_nul(text: str) -> str:
    """DuckDB's parser takes it for the end of the statement."""
    return text.replace("\0", "\ufffd")


def file_pattern(path: Path, pattern: str = "") -> str:
    """A literal for DuckDB's file readers, which take brackets and stars in any part of a path for wildcards."""
    escaped = glob.escape(str(path))
    return literal(f"{escaped}/{pattern}" if pattern else escaped)


def column_definitions(columns: Columns) -> str:
    return ", ".join(f"{identifier(name)} {kind}" for name, kind in columns.items())


def select_rows(columns: Columns, rows: Iterable[Mapping[str, object]]) -> str:
    """A query for a few rows held in Python. A key that a row lacks is NULL."""
    text = json.dumps(list(rows), ensure_ascii=False).encode(errors="replace").decode()
    shape = json.dumps([dict(columns)])
    return f"SELECT r.* FROM (SELECT unnest(from_json({literal(text)}, {literal(shape)})) AS r)"
