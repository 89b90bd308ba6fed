"""Turns a field of many records into Arrow columns. Python sees each distinct name once a piece, and never a record.

Arrays are made from buffers, because `pyarrow.array` imports pandas where it is installed.
"""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.capture.raw.codes import code_name
from ascendql.capture.raw.layouts import TENSOR_COLUMNS, Field
from ascendql.capture.raw.names import TENSOR_BYTES, Names, describe_tensors
from ascendql.capture.raw.records import Integers, Records
from ascendql.engine.columns import from_numpy

NUMERIC = ("integer", "signed", "amount", "ticks", "instant", "real", "count")

_RUNTIME_LEVEL = 5000
# A record has ten texts at most. The bound keeps a damaged one from being walked for long.
_MOST_TEXTS = 32
_TEXT_HEADER = 6


def read_numbers(records: Records, field: Field) -> NDArray[Any]:
    if field.kind == "real":
        return records.values(field.offset, "<f8")
    if field.kind == "count":
        return records.values(field.offset, "<u8").astype(np.float64)
    return records.integers(field)


def read_columns(records: Records, name: str, field: Field, fixed_size: int, names: Names) -> dict[str, pa.Array]:
    """For the kinds that are not NUMERIC. Texts follow the first `fixed_size` bytes of a record."""
    if field.kind == "ids":
        spans = _counted(records, field, 4)
        _, offsets, values = spans.buffers()
        ends = np.frombuffer(offsets, np.int64, len(spans) + 1) // 4
        ids = from_numpy(np.frombuffer(values or b"", "<u4", ends[-1]))
        return {name: pa.LargeListArray.from_arrays(from_numpy(ends), ids)}
    if field.kind == "tensors":
        indices, distinct = _distinct(_counted(records, field, TENSOR_BYTES))
        described = zip(*map(describe_tensors, distinct), strict=True)
        return _stored_once(name, indices, distinct, dict(zip(TENSOR_COLUMNS, described, strict=True)))
    if field.kind == "bytes":
        starts = records.starts + field.offset
        is_zero = records.at(starts, f"V{field.size}").view(np.uint8).reshape(-1, field.size) == 0
        return {name: _spans(records, starts, np.where(is_zero.any(1), is_zero.argmax(1), field.size))}
    if field.kind in ("text", "stack"):
        indices, distinct = _distinct(_tagged(records, fixed_size, list(map(int, field.argument.split()))))
        texts = [text.decode(errors="replace") or None for text in distinct]
        if field.kind == "text":
            return {name: _labels(indices, texts)}
        return _stored_once(name, indices, distinct, {name: [text and text.replace(";", "\n") for text in texts]})
    indices, distinct = _distinct(from_numpy(records.integers(field).view(np.uint64)))
    return {name: _labels(indices, list(map(_namer(field, names), distinct)))}


def _namer(field: Field, names: Names) -> Callable[[int], str]:
    namers: dict[str, Callable[[int], str]] = {
        "key": str,
        "hash": names.hashed,
        "code": lambda number: code_name(field.argument, number),
        "type": lambda header: names.type_name(header >> 16 & 0xFFFF, header >> 32),
        "task_type": lambda number: names.type_name(_RUNTIME_LEVEL, number),
    }
    return namers[field.kind]


def _distinct(values: pa.Array) -> tuple[pa.Array, list[Any]]:
    """The distinct values in the order of their first rows, and each row's index among them."""
    encoded = values.dictionary_encode()
    return encoded.indices, encoded.dictionary.to_pylist()


def _labels(indices: pa.Array, texts: Sequence[str | None]) -> pa.Array:
    return (
        from_texts(texts).take(indices) if None in texts else pa.DictionaryArray.from_arrays(indices, from_texts(texts))
    )


def _stored_once(
    name: str, indices: pa.Array, distinct: list[bytes], texts: Mapping[str, Sequence[str | None]]
) -> dict[str, pa.Array]:
    """Long texts that repeat: each row gets an id, NULL if it has no bytes, and only the first of an id the texts."""
    digests = b"".join(hashlib.blake2b(value, digest_size=8).digest() for value in distinct)
    ids = from_numpy(np.frombuffer(digests, "<i8"), np.array(list(map(bool, distinct))))
    rows = np.frombuffer(indices.buffers()[1], np.int32, len(indices))
    firsts = from_numpy(rows, np.diff(np.maximum.accumulate(rows), prepend=-1) > 0)
    return {f"{name}_id": ids.take(indices)} | {column: from_texts(own).take(firsts) for column, own in texts.items()}


def from_texts(texts: Iterable[str | None]) -> pa.Array:
    listed = list(texts)
    encoded = [(text or "").encode() for text in listed]
    offsets = np.fromiter(accumulate(map(len, encoded), initial=0), np.int64)
    is_known = np.array([text is not None for text in listed], bool)
    buffers = [
        pa.py_buffer(np.packbits(is_known, bitorder="little")),
        pa.py_buffer(offsets),
        pa.py_buffer(b"".join(encoded)),
    ]
    return pa.Array.from_buffers(pa.large_string(), len(listed), buffers)


def _spans(records: Records, starts: Integers, lengths: Integers) -> pa.Array:
    """One stretch of each record. With the gaps between them, they tile the data; every second tile is taken."""
    offsets = np.stack([starts, starts + lengths], axis=1).ravel()
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(records.data)]
    tiles = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
    return tiles.take(from_numpy(np.arange(0, len(offsets), 2)))


def _counted(records: Records, field: Field, item_size: int) -> pa.Array:
    """The bytes of a list. Its count is believed only as far as the record has room."""
    starts = records.starts + field.offset
    room = np.minimum(records.ends - starts, field.size) // item_size
    return _spans(records, starts, np.minimum(records.integers(Field(int(field.argument), 4)), room) * item_size)


def _tagged(records: Records, fixed_size: int, tags: list[int]) -> pa.Array:
    """The text with one of these tags; empty if a record has none. All records are walked together, a text a turn."""
    starts, lengths = records.starts.copy(), np.zeros(len(records), np.int64)
    rows, positions = np.arange(len(records)), records.starts + fixed_size
    for _ in range(_MOST_TEXTS):
        has_more = positions + _TEXT_HEADER <= records.ends[rows]
        rows, positions = rows[has_more], positions[has_more]
        if not len(rows):
            break
        begins = positions + _TEXT_HEADER
        ends = begins + records.at(positions + 2, "<u4")
        found = np.isin(records.at(positions, "<u2"), tags) & (ends <= records.ends[rows])
        starts[rows[found]], lengths[rows[found]] = begins[found], (ends - begins)[found]
        rows, positions = rows[~found], ends[~found]
    return _spans(records, starts, lengths)
