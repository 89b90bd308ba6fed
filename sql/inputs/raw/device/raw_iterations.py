"""One row per iteration of a model, and per all-reduce and GetNext in one, from the marks of the device.

version: 1
grain: none
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

READS = {
    "marks": """
        SELECT device_id, model_id, tag, tick, s AS stream_id
        FROM src_raw_step_marks
        WHERE tick > 0 AND (tag <= 4 OR tag BETWEEN 10000 AND 59999)
        GROUP BY device_id, model_id, tag, tick, s, index_id
        ORDER BY device_id, model_id, tick, min(row_id)""",
}
COLUMNS = {
    "position": ("BIGINT", "rises in the order in which the vendor stores them"),
    "device_id": ("BIGINT", "NPU number on its host"),
    "model_id": ("BIGINT", "the model"),
    "index_id": ("BIGINT", "counts the model's finished iterations from 1"),
    "kind": ("VARCHAR", "iteration, reduce or get_next"),
    "start_tick": ("BIGINT", "device ticks"),
    "end_tick": ("BIGINT", "NULL for an all-reduce without its end"),
    "forward_tick": ("BIGINT", "the start of an iteration's forward pass"),
    "backward_tick": ("BIGINT", "the end of its backward pass"),
}

RUN_BEGINS, RUN_ENDS, FORWARD, BACKWARD, ITERATION_ENDS = range(5)
FIRST_REDUCE, FIRST_GET_NEXT = 10000, 20000


class Mark(NamedTuple):
    device_id: int
    model_id: int
    tag: int
    tick: int
    stream_id: int


@dataclass
class Pass:
    """The marks of one way through the model, and how far it has come."""

    marks: list[Mark]
    reached: int


@dataclass
class Iteration:
    start: int
    end: int
    marks: list[Mark] = field(default_factory=list)


def run(marks: pa.Table) -> pa.Table:
    rows = []
    listed = map(Mark._make, zip(*(column.to_pylist() for column in marks.columns), strict=True))
    for (device_id, model_id), own in groupby(listed, lambda mark: mark[:2]):
        for index_id, iteration in enumerate(_iterations(_untangled(own)), 1):
            last = {mark.tag: mark.tick for mark in iteration.marks}
            whole = ("iteration", iteration.start, iteration.end, last.get(FORWARD), last.get(BACKWARD))
            for row in (whole, *((*pair, None, None) for pair in _pairs(iteration.marks))):
                rows.append((device_id, model_id, index_id, *row))
    return pa.Table.from_pylist([dict(zip(COLUMNS, (n, *row), strict=True)) for n, row in enumerate(rows, 1)])


def _untangled(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Runs of one model can overlap. Each mark goes to the oldest run that still waits for it, and runs go in order."""
    passes: deque[Pass] = deque()
    unfinished: deque[Pass] = deque()
    for mark in marks:
        if mark.tag == RUN_ENDS:
            has_begun = False
            while passes and not (has_begun and passes[0].marks[0].tag == RUN_BEGINS):
                has_begun |= passes[0].marks[0].tag == RUN_BEGINS
                if unfinished and unfinished[0] is passes[0]:
                    unfinished.popleft()
                yield from passes.popleft().marks
            yield mark
        elif mark.tag >= FIRST_GET_NEXT:
            if passes:
                passes[-1].marks.append(mark)
        elif mark.tag >= FIRST_REDUCE:
            if unfinished:
                unfinished[0].marks.append(mark)
        elif mark.tag != RUN_BEGINS and (waiting := next((p for p in unfinished if p.reached < mark.tag), None)):
            waiting.marks.append(mark)
            waiting.reached = mark.tag
            if mark.tag == ITERATION_ENDS:
                unfinished.popleft()
        else:
            passes.append(Pass([mark], mark.tag))
            if mark.tag != ITERATION_ENDS:
                unfinished.append(passes[-1])
    for left in passes:
        yield from left.marks


def _iterations(marks: Iterable[Mark]) -> Iterator[Iteration]:
    """An iteration ends with its run, or with a mark of its own, at which the next one begins."""
    state, start, inside = "idle", 0, list[Mark]()
    for mark in marks:
        if mark.tag == RUN_BEGINS and state != "running":
            state, start = "running", mark.tick
        elif (mark.tag == ITERATION_ENDS and state != "idle") or (mark.tag == RUN_ENDS and state == "running"):
            yield Iteration(start, mark.tick, inside)
            state, start, inside = "looping" if mark.tag == ITERATION_ENDS else "idle", mark.tick, []
        else:
            inside.append(mark)


def _pairs(marks: list[Mark]) -> Iterator[tuple[str, int, int | None]]:
    """An even tag begins and an odd one ends: an all-reduce on its stream, a GetNext on its stream and pair of tags."""
    reduces: dict[int, list[tuple[int, int | None]]] = {}
    fetches: dict[tuple[int, int], int] = {}
    for mark in marks:
        is_end, fetch = mark.tag % 2, (mark.stream_id, mark.tag // 2)
        if mark.tag >= FIRST_GET_NEXT:
            if not is_end:
                fetches[fetch] = mark.tick
            elif fetch in fetches:
                yield "get_next", fetches.pop(fetch), mark.tick
        elif mark.tag >= FIRST_REDUCE:
            on_stream = reduces.setdefault(mark.stream_id, [])
            if not is_end:
                on_stream.append((mark.tick, None))
            elif on_stream:
                on_stream[-1] = on_stream[-1][0], mark.tick
    yield from (("reduce", *span) for spans in reduces.values() for span in spans)
