"""Prints rows and messages. Whatever a capture's names hold, they reach the terminal as harmless text."""

import codecs
import csv
import json
import math
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any, TextIO

from ascendql.cli.arguments import Format
from ascendql.cli.lines import CONTROL, CUT, fold, prose_width, width_of, write
from ascendql.cli.lines import harmless as harmless

MAX_TABLE_ROWS = 200
# A row that is printed vertically takes half a screen.
MAX_VERTICAL_ROWS = 20
_CELL_LINES = 3
# The narrowest column of text that is still worth reading: in a table of ours, and in one whose columns we do not know.
_LEAST_TEXT, _LEAST_UNKNOWN_TEXT = 10, 24
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]*%?$)")


def print_text(text: str, stream: TextIO | None = None) -> None:
    """Each line is folded, and keeps its indent."""
    for line in text.split("\n"):
        print_paragraph(line.lstrip(" "), line[: len(line) - len(line.lstrip(" "))], stream)


def print_paragraph(text: str, label: str = "", stream: TextIO | None = None) -> None:
    """Folded, with later lines indented as far as the label reaches."""
    width = prose_width(stream)
    label = label[-width // 2 :]
    first, *rest = (line for part in text.split("\n") for line in fold(harmless(part), width - width_of(label)))
    write([(label + first).rstrip(), *(" " * width_of(label) + line for line in rest)], stream)


def print_command(command: str, label: str = "", stream: TextIO | None = None) -> None:
    """A command to copy. Where it is too long it goes on after a backslash, and its arguments stay whole."""
    width, indent = prose_width(stream), label if label.isspace() else "  "
    if width_of(line := harmless(label + command)) <= width:
        write([line], stream)
        return
    if label.strip():
        print_paragraph(label.rstrip(), stream=stream)
    first, *words = map(harmless, map(shlex.quote, shlex.split(command)))
    lines = [indent + first]
    for word in words:
        if width_of(f"{lines[-1]} {word} \\") <= width:
            lines[-1] += f" {word}"
        else:
            lines[-1] += " \\"
            lines.append(f"{indent}  "[: max(width - width_of(word) - 2, 0)] + word)
    write(lines, stream)


def print_note(text: str) -> None:
    """A remark on what was printed, which a program that reads the rows must not get."""
    sys.stdout.flush()
    print_text(text, sys.stderr)


def print_error(message: str, label: str = "error") -> None:
    """Folded only on a terminal: in a log, an error is searched for."""
    if sys.stderr.isatty():
        print_paragraph(message, f"{label}: ", sys.stderr)
    else:
        print(f"{label}: " + f"\n{' ' * len(label)}  ".join(map(harmless, message.splitlines())), file=sys.stderr)


def print_warning(message: str) -> None:
    print_paragraph(message, "warning: ", sys.stderr)


def print_json(value: object) -> None:
    print(_json(value, indent=1))


def print_rows(
    headers: Sequence[str], rows: Iterable[Sequence[Any]], form: Format, vertical: bool | None = None
) -> None:
    """CSV and JSON stream every row. A table stops at MAX_TABLE_ROWS, and cuts no text.

    Unless `vertical` decides, a table that is too wide even with its texts folded is printed vertically.
    """
    if form is Format.csv:
        cell = _terminal_cell if sys.stdout.isatty() else _csv_cell
        lines = ([cell(value) for value in row] for row in chain([headers], rows))
        csv.writer(sys.stdout, lineterminator="\n").writerows(lines)
    elif form is Format.json:
        separator = "[\n"
        for row in rows:
            sys.stdout.write(separator + _json(dict(zip(headers, map(_finite, row), strict=True))))
            separator = ",\n"
        print("[]" if separator == "[\n" else "\n]")
    else:
        _print_any_table(headers, list(islice(rows, MAX_TABLE_ROWS + 1)), vertical)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A table of our own making. A column without any value is left out, and a long text is cut to a few lines."""
    from ascendql.cli.tables import Grid

    rows = list(rows)
    kept = [at for at in range(len(headers)) if not rows or any(row[at] != "" for row in rows)]
    grid = Grid([headers[at] for at in kept], [[row[at] for at in kept] for row in rows])
    if not grid.fits(_LEAST_TEXT):
        grid.print_down()
    elif grid.print_across(_CELL_LINES):
        print_note(f"{CUT} marks a text that was cut; --format csv has it whole.")


def _print_any_table(headers: Sequence[str], rows: list[Sequence[Any]], vertical: bool | None) -> None:
    from ascendql.cli.tables import Grid

    grid, hint = Grid(headers, rows[:MAX_TABLE_ROWS]), ""
    if vertical is None and not grid.fits(_LEAST_UNKNOWN_TEXT):
        grid, vertical = Grid(headers, rows[:MAX_VERTICAL_ROWS]), True
        hint = ", as they are too wide for a table"
    if vertical:
        grid.print_down()
    else:
        grid.print_across(is_wide=vertical is False)
    if len(rows) > len(grid.rows):
        print_note(f"Only the first {len(grid.rows)} rows are shown{hint}; --format csv prints all.")


def _csv_cell(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _terminal_cell(value: object) -> object:
    return harmless(str(_csv_cell(value))) if isinstance(value, str) else value


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json(value: object, indent: int | None = None) -> str:
    def plain(other: object) -> object:
        return float(other) if isinstance(other, Decimal) else str(other)

    is_utf8 = codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
    text = json.dumps(value, ensure_ascii=not is_utf8, indent=indent, default=plain)
    # JSON escapes only the first 32 control characters, so a line break here is part of the layout.
    return CONTROL.sub(lambda match: "\n" if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)
