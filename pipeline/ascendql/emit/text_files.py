"""Has DuckDB write a stage's rows, in the stage's order, as CSV, lines or a JSON array. No rows, no file."""

from pathlib import Path

from ascendql.engine.quoting import identifier, literal
from ascendql.engine.session import Connection, scalar

_VERBATIM = "QUOTE '', ESCAPE ''"


def write_csv(cursor: Connection, table: str, path: Path, columns: str = "*") -> None:
    """The column names are the header. DuckDB quotes the cells that need it."""
    _copy(cursor, f"SELECT {columns} FROM {identifier(table)}", path, "HEADER true, NULLSTR ''")


def write_lines(cursor: Connection, table: str, path: Path, header: str | None = None) -> None:
    """The table's one column, as it is, under an optional first line."""
    names = f" AS lines({identifier(header)})" if header else ""
    _copy(cursor, f"FROM {identifier(table)}{names}", path, f"HEADER {bool(header)}, {_VERBATIM}")


def write_json_array(cursor: Connection, table: str, path: Path) -> None:
    """The table's one column holds the elements, as JSON text."""
    _write_json(cursor, table, path, "[", "]")


def write_json_object(cursor: Connection, table: str, path: Path) -> None:
    """The table's one column holds the members, as `"key":value`."""
    _write_json(cursor, table, path, "{", "}")


def _write_json(cursor: Connection, table: str, path: Path, opening: str, closing: str) -> None:
    brackets = f"PREFIX e'{opening}\\n', SUFFIX e'\\n{closing}\\n', NEW_LINE e',\\n'"
    _copy(cursor, f"FROM {identifier(table)}", path, f"HEADER false, {_VERBATIM}, {brackets}")


def _copy(cursor: Connection, query: str, path: Path, options: str) -> None:
    if not scalar(cursor, f"COPY ({query}) TO {literal(path)} (FORMAT csv, {options})"):
        path.unlink()
