"""The only ways in which outside text enters a statement.

Bound parameters are not used, because they make DuckDB import pandas, which takes longer than a small run.
"""

import glob
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from ascendql.errors import AscendqlError

Columns = Mapping[str, str]


def identifier(name: str) -> str:
    return '"' + _without_nul(name).replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    if isinstance(value, Path) and not _is_utf8(str(value)):
        require_plain_path(value)
    return "'" + _without_nul(str(value)).replace("'", "''") + "'"


def _without_nul(text: str) -> str:
    """DuckDB's parser takes a NUL character for the end of the statement."""
    return text.replace("\0", "\ufffd")


def require_plain_path(path: Path) -> None:
    """DuckDB knows only paths in UTF-8, and when it looks for files it takes every backslash for a separator."""
    for depth, name in enumerate(path.parts[bool(path.anchor) :], 1 + bool(path.anchor)):
        if "\\" in name or not _is_utf8(name):
            cause = "holds a backslash" if "\\" in name else "is not UTF-8 (GBK?)"
            raise AscendqlError(
                f"DuckDB cannot use {Path(*path.parts[:depth])}, because its name {cause}. "
                "Rename it, or choose another folder."
            )


def _is_utf8(name: str) -> bool:
    return name == name.encode(errors="replace").decode()


def file_pattern(path: Path, pattern: str = "") -> str:
    """A literal for DuckDB's file readers, which take brackets and stars in any part of a path for wildcards."""
    require_plain_path(path)
    escaped = glob.escape(str(path))
    return literal(f"{escaped}/{pattern}" if pattern else escaped)


def column_definitions(columns: Columns) -> str:
    return ", ".join(f"{identifier(name)} {kind}" for name, kind in columns.items())


def select_rows(columns: Columns, rows: Iterable[Mapping[str, object]]) -> str:
    """A query for a few rows held in Python. A key that a row lacks is NULL."""
    text = json.dumps(list(rows), ensure_ascii=False).encode(errors="replace").decode()
    shape = json.dumps([dict(columns)])
    return f"SELECT r.* FROM (SELECT unnest(from_json({literal(text)}, {literal(shape)})) AS r)"
