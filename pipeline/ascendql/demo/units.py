"""Time units, sentinels and spans. Simulated times are nanoseconds from an epoch that all ranks of a seed share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

Row = tuple[Any, ...]
Span = tuple[int, int]
Work = Callable[[], None]


U32 = 4294967295
NA = "N/A"


US = 1_000
MS = 1_000_000
TICK = 20


CORE_MHZ = 1650


def snap(time: float) -> int:
    return int(time) // TICK * TICK


def covered(spans: Iterable[Span]) -> int:
    total, reached = 0, None
    for start, end in sorted(spans):
        if reached is None or start > reached:
            reached = start
        if end > reached:
            total, reached = total + end - reached, end
    return total
