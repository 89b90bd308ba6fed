"""Prints rows and messages. Whatever a capture's names hold, they reach the terminal as harmless text."""

import codecs
import csv
import json
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from ascendql.cli.arguments import Format

MAX_TABLE_ROWS = 200
WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]*%?$)")


def harmless(text: str) -> str:
    """One line without control characters, which a terminal would obey."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def print_text(text: str) -> None:
    print("\n".join(map(harmless, text.split("\n"))))


def print_paragraph(text: str, label: str = "") -> None:
    """Wrapped to the width of a terminal, with later lines indented as far as the label reaches."""
    for line in text.split("\n"):
        print(textwrap.fill(harmless(line), WIDTH, initial_indent=label, subsequent_indent=" " * len(label)))


def print_error(message: str, label: str = "error") -> None:
    print(f"{label}: " + f"\n{' ' * len(label)}  ".join(map(harmless, message.splitlines())), file=sys.stderr)


def print_warning(message: str) -> None:
    print_error(message, "warning")


def print_json(value: object) -> None:
    print(_json(value, indent=1))


def print_rows(headers: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    """CSV and JSON stream every row; a table stops at MAX_TABLE_ROWS."""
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
        _print_table(headers, list(islice(rows, MAX_TABLE_ROWS + 1)))


def _print_table(headers: Sequence[str], rows: list[Sequence[Any]]) -> None:
    """Cells are never cut or wrapped to fit the terminal, because that makes figures hard to read."""
    from rich.cells import cell_len

    shown = rows[:MAX_TABLE_ROWS]
    lines = [[harmless("NULL" if value is None else str(value)) for value in row] for row in (headers, *shown)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [all(_is_figure(row[at]) for row in shown) for at in range(len(headers))]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(line, pads, numeric, strict=True))
        print("  ".join(cells).rstrip())
    if len(rows) > MAX_TABLE_ROWS:
        print(f"Only the first {MAX_TABLE_ROWS} rows are shown; --format csv prints all.", file=sys.stderr)


def _is_figure(value: object) -> bool:
    return value is None or bool(re.fullmatch(r">?[-+]?[\d,.]+(e[-+]?\d+)?%?|N/A|", str(value)))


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
    return _CONTROL.sub(lambda match: "\n" if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)
