"""Cuts a stream into records, a bounded piece at a time, and counts what is damaged."""

import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascendql.capture.raw.damage import Damage
from ascendql.capture.raw.layouts import Condition, Field
from ascendql.capture.raw.streams import Stream
from ascendql.errors import CaptureError

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]

PIECE_BYTES = 8 << 20
# How many records decide where the records of a slice begin.
_PROBED_RECORDS = 64


@dataclass(frozen=True)
class Records:
    """Where some records lie in `data`. `numbers` counts the records of the stream, also those that were dropped.

    With a `stride`, the records are among those that tile the data at that distance.
    """

    data: bytes
    starts: Integers
    ends: Integers
    numbers: Integers
    stride: int = 0

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, kept: Mask) -> "Records":
        if kept.all():
            return self
        return replace(self, starts=self.starts[kept], ends=self.ends[kept], numbers=self.numbers[kept])

    def at(self, positions: Integers, kind: str) -> NDArray[Any]:
        """The values of a numpy type at any positions, aligned or not."""
        count = max(len(self.data) - np.dtype(kind).itemsize + 1, 0)
        values: NDArray[Any] = np.ndarray((count,), kind, self.data, strides=(1,))[positions]
        return values

    def values(self, offset: int, kind: str) -> NDArray[Any]:
        """The value at an offset of each record. A strided view is several times as fast as `at`."""
        if not self.stride or not len(self):
            return self.at(self.starts + offset, kind)
        tiles: NDArray[Any] = np.ndarray((len(self.data) // self.stride,), kind, self.data, offset, (self.stride,))
        return tiles if len(tiles) == len(self) else tiles[self.starts // self.stride]

    def integers(self, field: Field) -> Integers:
        kind = "i" if field.kind == "signed" or field.size == 8 else "u"
        values = self.values(field.offset, f"<{kind}{field.size}").astype(np.int64)
        if field.bits:
            low, high = field.bits
            return (values >> low) & ((1 << high - low + 1) - 1)
        return values

    def fit(self, condition: Condition) -> Mask:
        """A record that is too short to have a field does not fit."""
        fitting = np.ones(len(self), bool)
        for field, values in condition.items():
            if not self.stride:
                fitting &= self.starts + field.offset + field.size <= self.ends
            found = self[fitting].integers(field)
            fitting[fitting] = np.logical_or.reduce([found == value for value in values])
        return fitting


@dataclass(frozen=True)
class Fixed:
    """Records of one size. `sequence` counts them modulo its width."""

    size: int
    magic: Condition
    sequence: Field | None = None


@dataclass(frozen=True)
class Sized:
    """Records with a header that holds, at `length_at`, the length of the rest. Offsets count from `origin`."""

    header: int
    length_at: int
    origin: int
    magic: Condition


@contextmanager
def opened(stream: Stream, path: Path) -> Iterator[BufferedReader]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise CaptureError(f"{path} cannot be read: {error.strerror}.", stream.device_id) from None


def runs(stream: Stream, damage: Damage) -> list[list[int]]:
    """The numbers of the slices, split wherever one is missing or shorter than the collector left it."""
    known = stream.slices.keys() | stream.announced.keys()
    damage.aged = min(known)
    damage.missing = max(known) + 1 - min(known) - len(stream.slices)
    found: list[list[int]] = []
    is_whole = False
    for number, path in sorted(stream.slices.items()):
        if not is_whole or number - 1 not in stream.slices:
            found.append([])
        found[-1].append(number)
        lost = max(_announced_size(stream, number) - path.stat().st_size, 0)
        damage.cut_bytes += lost
        is_whole = not lost
    return found


def _announced_size(stream: Stream, number: int) -> int:
    if number not in stream.announced:
        return 0
    with opened(stream, stream.announced[number]) as file:
        found = re.match(rb"filesize:(\d{1,12})\b", file.read(64))
    return int(found[1]) if found else 0


def fixed_records(stream: Stream, frame: Fixed, damage: Damage) -> Iterator[Records]:
    """A record may straddle two slices. Where the slices do not follow each other, its halves are dropped."""
    damage.record_size, counted = frame.size, 0
    for run in runs(stream, damage):
        last_drift = None
        for data in _aligned_pieces(stream, run, frame, damage):
            starts = np.arange(len(data) // frame.size) * frame.size
            records = Records(data, starts, starts + frame.size, np.arange(counted, counted + len(starts)), frame.size)
            counted += len(records)
            records = _with_magic(records, frame.magic, damage)
            if frame.sequence and len(records):
                drifts = records.integers(frame.sequence) - records.numbers
                damage.lost += int(
                    (np.diff(drifts, prepend=drifts[0] if last_drift is None else last_drift) % 16).sum()
                )
                last_drift = drifts[-1]
            yield records


def _aligned_pieces(stream: Stream, run: list[int], frame: Fixed, damage: Damage) -> Iterator[bytes]:
    """Pieces that begin with a record. What follows their last whole one comes again in the next."""
    carry = b""
    for number in run:
        with opened(stream, stream.slices[number]) as file:
            expected = -len(carry) % frame.size
            if frame.magic:
                skipped = _phase(file.read(frame.size * _PROBED_RECORDS), frame, expected)
            elif number and number == run[0]:
                # Nothing marks these records. The front is gone, so take the end for whole.
                skipped = sum(stream.slices[other].stat().st_size for other in run) % frame.size
            else:
                skipped = expected
            if skipped == expected:
                file.seek(0)
            else:
                damage.cut_bytes += len(carry) + skipped
                carry = b""
                file.seek(skipped)
            while piece := file.read(PIECE_BYTES):
                data = carry + piece
                carry = data[len(data) - len(data) % frame.size :]
                yield data
    damage.cut_bytes += len(carry)


def _phase(head: bytes, frame: Fixed, expected: int) -> int:
    """Where the first whole record of a slice begins: where it is expected, unless the magic number says otherwise."""
    starts = np.arange(len(head))
    fitting = Records(head, starts, np.full(len(head), len(head)), starts).fit(frame.magic)
    hits = np.bincount(starts[fitting] % frame.size, minlength=frame.size)
    return expected if 2 * hits[expected] >= hits.max() else int(hits.argmax())


def sized_records(stream: Stream, frame: Sized, damage: Damage) -> Iterator[Records]:
    """Nothing marks where a record begins, so a length that leads out of the file ends the file."""
    counted = 0
    for run in runs(stream, damage):
        for number in run:
            path = stream.slices[number]
            with opened(stream, path) as file:
                left, carry, wanted = path.stat().st_size, b"", 0
                while wanted <= left and (piece := file.read(min(max(wanted, PIECE_BYTES), left))):
                    data, left = carry + piece, left - len(piece)
                    bounds, wanted = _walk(data, frame)
                    carry = data[bounds[-1] :]
                    numbers = np.arange(counted, counted + len(bounds) - 1)
                    counted += len(numbers)
                    records = Records(data, bounds[:-1] + frame.origin, bounds[1:], numbers)
                    yield _with_magic(records, frame.magic, damage)
                damage.cut_bytes += len(carry) + left


def _walk(data: bytes, frame: Sized) -> tuple[Integers, int]:
    """The start of each whole record and the end of the last; and how many bytes the next one still lacks."""
    length = struct.Struct(f"<{frame.length_at}xI").unpack_from
    bounds, start, header, size = [0], 0, frame.header, len(data)
    while start + header <= size and (start := start + header + length(data, start)[0]) <= size:
        bounds.append(start)
    return np.array(bounds, np.int64), max(start - size, 0)


def _with_magic(records: Records, magic: Condition, damage: Damage) -> Records:
    kept = records[records.fit(magic)]
    damage.bad_magic += len(records) - len(kept)
    return kept
