"""Has DuckDB write the rows of a stage, in order, as CSV, lines or JSON. An empty stage gives no file."""

from pathlib import Path

from ascendql.engine.quoting import identifier, literal
from ascendql.engine.session import Connection, scalar

_VERBATIM = "QUOTE '', ESCAPE ''"


def write_csv(cursor: Connection, table: str, path: Path) -> None:
    """The column names are the header. DuckDB quotes the cells that need it."""
    _copy(cursor, f"FROM {identifier(table)}", path, "HEADER true, NULLSTR ''")


def write_lines(cursor: Connection, table: str, path: Path, header: str, line: str = "#1") -> None:
    """Write `header`, then the SQL expression `line` for each row, unquoted. `line` defaults to the first column."""
    _copy(cursor, f"SELECT {line} AS {identifier(header)} FROM {identifier(table)}", path, f"HEADER true, {_VERBATIM}")


def write_json_array(cursor: Connection, table: str, path: Path) -> None:
    """The table's one column holds the elements, as JSON text."""
    write_json_items(cursor, f"FROM {identifier(table)}", path, "[\n", "\n]\n")


def write_json_object(cursor: Connection, table: str, path: Path) -> None:
    """The table's one column holds the members, as `"key":value`."""
    write_json_items(cursor, f"FROM {identifier(table)}", path, "{\n", "\n}\n")


def write_json_items(cursor: Connection, query: str, path: Path, opening: str, closing: str) -> None:
    """The query's one column holds JSON texts. Each gets a line, with commas between them."""
    brackets = f"PREFIX {literal(opening)}, SUFFIX {literal(closing)}, NEW_LINE e',\\n'"
    _copy(cursor, query, path, f"HEADER false, {_VERBATIM}, {brackets}")


def _copy(cursor: Connection, query: str, path: Path, options: str) -> None:
    if not scalar(cursor, f"COPY ({query}) TO {literal(path)} (FORMAT csv, {options})"):
        path.unlink()
