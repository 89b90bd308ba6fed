"""A table whose texts must be folded. Rich shares out the width."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO

from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.segment import Segment
from rich.table import Column, Table

from ascendql.cli.lines import GAP, WIDTH, aligned, first_lines, width_of


def folded_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], figures: Sequence[bool], max_lines: int
) -> list[str]:
    """Its lines. `figures` tells for each column whether it must stay whole."""
    columns = (Column(no_wrap=is_figure) for is_figure in figures)
    table = Table(*columns, box=None, show_header=False, padding=(0, GAP, 0, 0), pad_edge=False)
    for at, row in enumerate((headers, *rows)):
        table.add_row(*(_Cell(text, is_figure, max_lines) for text, is_figure in zip(row, figures, strict=True)))
        if not at:
            table.add_row(*(_Rule() for _ in row))
    rendered = Console(file=StringIO(), width=WIDTH, legacy_windows=False).render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in rendered]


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
            yield Segment(aligned(line, options.max_width, self.is_figure) + "\n")


class _Rule:
    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(0, 0)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Segment("-" * options.max_width + "\n")
