"""Lays out rows within WIDTH columns. Figures are never cut or folded; text gives way."""

import re
import sys
from collections.abc import Sequence
from typing import Any

from ascendql.cli.lines import CUT, GAP, WIDTH, aligned, fold, harmless, width_of, write

_FIGURE = re.compile(r">?[-+]?[\d,.]+(e[-+]?\d+)?(%| [nµm]?s| [kMGT]?B)?( > [\d,.]+)?|N/A|NULL|")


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
        return sum((width if is_figure else min(width, least)) + GAP for width, is_figure in pairs) - GAP <= WIDTH

    def print_across(self, max_lines: int = sys.maxsize, is_wide: bool = False) -> bool:
        """Print a table, and tell whether a text was cut to `max_lines`."""
        if is_wide or self.fits(sys.maxsize):
            # Nothing has to give way, so a quick query need not wait for the import of rich's tables.
            rows = (self.headers, ["-" * width for width in self._widths], *self.rows)
            write((" " * GAP).join(map(aligned, row, self._widths, self._figures)).rstrip() for row in rows)
            return False
        from ascendql.cli.folded_table import folded_table

        lines = folded_table(self.headers, self.rows, self._figures, max_lines)
        write(lines)
        return "".join(lines).count(CUT) > sum(text.count(CUT) for row in self.rows for text in row)

    def print_down(self) -> None:
        """A block for each row, with a line for each column."""
        indent = min(max(map(width_of, self.headers)), WIDTH // 3) + GAP
        if not self.rows:
            write(fold(f"No rows. Columns: {', '.join(self.headers)}", WIDTH))
        for number, row in enumerate(self.rows, 1):
            write([f"-- row {number} ".ljust(indent + 20, "-")])
            for header, text in zip(self.headers, row, strict=True):
                lines = [" " * indent + line for line in fold(text, WIDTH - indent)]
                if width_of(header) + GAP > indent:
                    write([*fold(header, WIDTH), *lines])
                else:
                    write([(header + lines[0][width_of(header) :]).rstrip(), *lines[1:]])
