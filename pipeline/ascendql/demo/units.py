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


def union(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def covered(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in union(spans))


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    left: list[Span] = []
    ahead = union(holes)[::-1]
    for start, end in union(spans):
        while ahead and ahead[-1][0] < end and start < end:
            if ahead[-1][0] > start:
                left.append((start, ahead[-1][0]))
            start = max(start, ahead[-1][1])
            if start <= end:
                ahead.pop()
        if start < end:
            left.append((start, end))
    return left
