"""Lays out rows within WIDTH columns. Figures are never cut or folded; text gives way."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from typing import Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.segment import Segment
from rich.table import Column, Table

from ascendql.cli.lines import CUT, WIDTH, first_lines, fold, harmless, width_of, write

_GAP = 2
_FIGURE = re.compile(r">?[-+]?[\d,.]+(e[-+]?\d+)?(%| [nµm]?s| [kMGT]?B)?( > [\d,.]+)?|N/A|NULL|")


@dataclass(frozen=True)
class _Cell:
    """Rich's own text breaks Chinese and kernel names in bad places."""

    text: str
    is_figure: bool
    max_lines: int

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(width_of(self.text), width_of(self.text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in first_lines(self.text, options.max_width, self.max_lines):
            yield Segment(" " * (options.max_width - width_of(line)) * self.is_figure + line + "\n")


class _Rule:
    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(0, 0)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment("-" * options.max_width + "\n")


class Grid:
    """Headers and rows as harmless text."""

    def __init__(self, headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self.headers = list(map(harmless, headers))
        self.rows = [[harmless("NULL" if value is None else str(value)) for value in row] for row in rows]
        columns = list(zip(self.headers, *self.rows, strict=True))
        self._widths = [max(map(width_of, column)) for column in columns]
        self._figures = [
            width < WIDTH // 2 and all(map(_FIGURE.fullmatch, column[1:])) and bool(rows)
            for width, column in zip(self._widths, columns, strict=True)
        ]

    def fits(self, least: int) -> bool:
        """Whether each column of text can have `least` columns of the terminal, or all that it needs."""
        pairs = zip(self._widths, self._figures, strict=True)
        return sum((width if is_figure else min(width, least)) + _GAP for width, is_figure in pairs) - _GAP <= WIDTH

    def print_across(self, max_lines: int = sys.maxsize, is_wide: bool = False) -> bool:
        """Print a table, and tell whether a text was cut to `max_lines`."""
        columns = (Column(no_wrap=is_figure) for is_figure in self._figures)
        table = Table(*columns, box=None, show_header=False, padding=(0, _GAP, 0, 0), pad_edge=False)
        for at, row in enumerate((self.headers, *self.rows)):
            table.add_row(*(_Cell(*pair, max_lines) for pair in zip(row, self._figures, strict=True)))
            if not at:
                table.add_row(*(_Rule() for _ in row))
        width = sum(self._widths) + _GAP * len(self._widths) if is_wide else WIDTH
        rendered = Console(file=StringIO(), width=width, legacy_windows=False).render_lines(table, pad=False)
        lines = ["".join(segment.text for segment in line).rstrip() for line in rendered]
        write(lines)
        return "".join(lines).count(CUT) > sum(text.count(CUT) for row in self.rows for text in row)

    def print_down(self) -> None:
        """A block for each row, with a line for each column."""
        indent = min(max(map(width_of, self.headers)), WIDTH // 3) + _GAP
        if not self.rows:
            write(fold(f"No rows. Columns: {', '.join(self.headers)}", WIDTH))
        for number, row in enumerate(self.rows, 1):
            write([f"-- row {number} ".ljust(indent + 20, "-")])
            for header, text in zip(self.headers, row, strict=True):
                lines = [" " * indent + line for line in fold(text, WIDTH - indent)]
                if width_of(header) + _GAP > indent:
                    write([*fold(header, WIDTH), *lines])
                else:
                    write([(header + lines[0][width_of(header) :]).rstrip(), *lines[1:]])
