"""Turns the tables of kernels and operators into one sequence for each device."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import to_numpy
from ascendql.model.sequence import HEAVY, LETTERS, MAYBE_HEAVY, OTHER, Sequence

Rows = NDArray[np.intp]
Integers = NDArray[np.int64]

# A stream is a side stream if this share of its kernels runs at the same time as those of a busier one.
_CONCURRENT = 0.1
_CHARACTERS = 0x10FFFF


@dataclass(frozen=True)
class Device:
    """`rows` are the device's rows of the kernel table, by start. `main` are those that `kernels` spells out."""

    device_id: int
    rows: Rows
    main: Rows
    operators: Rows
    """For each row of `main`, its row of the operator table."""
    kernels: Sequence


def read_devices(
    kernels: pa.Table, operators: pa.Table, calls: pa.Table, hints: NDArray[np.uint32]
) -> Iterator[Device]:
    """The tables are those of the macros model_kernels, model_operators and model_calls. `hints` may be 0."""
    device_ids, streams, starts, ends = (to_numpy(kernels[c]) for c in ("device_id", "stream_id", "start_ns", "end_ns"))
    operator_rows = np.searchsorted(to_numpy(operators["operator_id"]), to_numpy(kernels["operator_id"]))
    types, symbols, roles, named_hints = _spell(operators)
    is_aside = to_numpy(kernels["is_aside"]) > 0
    call_devices, call_starts, call_ends = (to_numpy(calls[c]) for c in ("device_id", "start_ns", "end_ns"))
    is_p2p = to_numpy(calls["is_p2p"]) > 0
    for device_id in sorted(set(device_ids.tolist())):
        rows = np.flatnonzero(device_ids == device_id)
        main = rows[~is_aside[rows]]
        if len(main):
            main = main[_on_main_streams(streams[main], starts[main], ends[main])]
        own, used = call_devices == device_id, operator_rows[main]
        marks = _call_marks(starts[main], ends[main], call_starts[own], call_ends[own], is_p2p[own])
        known = np.where(hints[main] > 0, hints[main], named_hints[used])
        texts = (codes.astype("<u4").tobytes() for codes in (types[used], symbols[used], roles[used], known, marks))
        sequence = Sequence(*(text.decode("utf-32-le", "surrogatepass") for text in texts))
        yield Device(device_id, rows, main, used, sequence)


def _spell(operators: pa.Table) -> list[Integers]:
    """The characters of each operator: its type, symbol, role and hint."""
    rows = operators.to_pylist()
    letters = [LETTERS.get(row["role"], OTHER) for row in rows]
    # A cube kernel of unknown name counts as a matmul. Some chips and level 0 do not tell cube kernels from others.
    if {row["is_cube"] for row in rows} >= {True, False}:
        letters = ["M" if row["is_cube"] and not row["role"] else c for row, c in zip(rows, letters, strict=True)]
    elif not any(map(HEAVY.match, letters)):
        letters = [MAYBE_HEAVY if c == OTHER else c for c in letters]
    numbers: dict[object, int] = {}
    spelled = []
    for row, letter in zip(rows, letters, strict=True):
        # The rows that an expert gets differ from layer to layer.
        shapes = row["shapes"] if HEAVY.match(letter) and letter not in "GX" else None
        kind, symbol = (numbers.setdefault((row["kind"], s), len(numbers)) % _CHARACTERS + 1 for s in (None, shapes))
        role = letter.lower() if row["is_gradient"] else letter
        spelled.append((kind, symbol, ord(role), ord("b" if row["is_backward"] else OTHER)))
    return list(np.array(spelled, np.int64).T)


def _on_main_streams(streams: Integers, starts: Integers, ends: Integers) -> NDArray[np.bool_]:
    """Streams that only take turns, as the pieces of a graph do, are one sequence. One that runs beside it is not."""
    _, numbers, counts = np.unique(streams, return_inverse=True, return_counts=True)
    # The kernel that ends last of those that have started.
    running = np.maximum.accumulate(np.where(ends == np.maximum.accumulate(ends), np.arange(len(ends)), 0))[:-1]
    clashes = np.flatnonzero((starts[1:] < ends[running]) & (numbers[1:] != numbers[running]))
    pairs = np.stack([running[clashes], clashes + 1])
    size = np.argsort(np.argsort(counts, kind="stable"))[numbers]
    lesser = np.flatnonzero(np.bincount(np.where(size[pairs[0]] < size[pairs[1]], pairs[0], pairs[1])))
    is_main: NDArray[np.bool_] = (np.bincount(numbers[lesser], minlength=len(counts)) < _CONCURRENT * counts)[numbers]
    return is_main


def _call_marks(
    starts: Integers, ends: Integers, call_starts: Integers, call_ends: Integers, is_p2p: NDArray[np.bool_]
) -> Integers:
    marks = np.full(len(starts) + 1, ord(OTHER))
    following = np.searchsorted(starts, call_starts)
    marks[following] = ord("c")
    is_pause = (np.append(0, ends)[following] <= call_starts) & (np.searchsorted(starts, call_ends) == following)
    marks[following[is_p2p & is_pause]] = ord("p")
    return marks[:-1]
