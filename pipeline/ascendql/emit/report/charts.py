"""The geometry of the report's SVG charts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ascendql.answers.summary import PARENTS
from ascendql.emit.report.page import Row

WIDTH, HEIGHT = 1000, 180
_MAX_COLUMN_WIDTH = 64
_LABEL_WIDTH = 56


@dataclass(frozen=True)
class Axis:
    """From 0 to the last of some round `ticks`."""

    ticks: list[float]

    def y(self, value: float) -> float:
        return round(HEIGHT * (1 - value / self.ticks[-1]), 1)


@dataclass(frozen=True)
class Column:
    """`parts` are kind, top and height."""

    row: Row
    x: float
    width: float
    is_labelled: bool
    parts: list[tuple[str, float, float]]


def axis(highest: float, unit: int = 1) -> Axis:
    """The ticks are round numbers of `unit`."""
    highest = max(highest, 4) / unit
    power = 10 ** math.floor(math.log10(highest / 4))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if 5 * factor * power >= highest)
    return Axis([unit * step * number for number in range(math.ceil(highest / step) + 1)])


def label_every(pitch: float, room: float = _LABEL_WIDTH) -> int:
    """A power of two: how many cells of this pitch give a label its room."""
    return int(2 ** max(0, math.ceil(math.log2(room / pitch))))


def stacked_columns(rows: Sequence[Row]) -> tuple[Axis, list[Column]]:
    """One column a row: computing, with uncovered communication and free time on top of it."""
    scale = axis(max(row["e2e_ns"] or 0 for row in rows))
    pitch = WIDTH / len(rows)
    width = min(0.8 * pitch, _MAX_COLUMN_WIDTH)
    columns = []
    for number, row in enumerate(rows):
        parts, below = [], 0.0
        for kind in PARENTS:
            above = below + row[f"{kind}_ns"]
            parts.append((kind, scale.y(above), round(scale.y(below) - scale.y(above), 1)))
            below = above
        x = round((number + 0.5) * pitch - width / 2, 1)
        columns.append(Column(row, x, round(width, 1), number % label_every(pitch) == 0, parts))
    return scale, columns
