"""Protobuf's wire format, for one value and for a whole column. The protobuf library builds one object per message,
which is too slow for millions. In a column of encoded fields, a NULL has become no bytes: the field is left out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy

_VARINT, _FIXED64, _SIZED = 0, 1, 2


def number(field: int, value: int) -> bytes:
    return _varint(field << 3 | _VARINT) + _varint(value % 2**64)


def message(field: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return _varint(field << 3 | _SIZED) + _varint(len(body)) + body


def text(field: int, value: str) -> bytes:
    return message(field, value.encode())


def numbers(field: int, column: pa.Array) -> pa.Array:
    """`number` for each row of a column of integers."""
    return _varints(field << 3 | _VARINT, *_values(column.cast(pa.int64())))


def fixed(field: int, column: pa.Array) -> pa.Array:
    """A field of type double or fixed64 for each row of a column of doubles or 64-bit integers."""
    values, is_known = _values(column)
    body = values.astype("<u8").view(np.uint8).reshape(-1, 8)
    return _tagged(field << 3 | _FIXED64, body, np.where(is_known, 8, 0))


def repeated_fixed(field: int, lists: pa.Array) -> pa.Array:
    """`fixed` for all the items of each row's list."""
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, fixed(field, lists.values)), _NOTHING)


def messages(field: int, *parts: pa.Array | bytes) -> pa.Array:
    """`message` for each row, of columns of text or fields and of constants. An empty message is left out."""
    columns = [as_column([part])[0] if isinstance(part, bytes) else part.cast(pa.binary()) for part in parts]
    bodies = pc.binary_join_element_wise(*columns, _NOTHING, null_handling="replace")
    sizes = np.from_dlpack(pc.binary_length(bodies)).astype(np.uint64)
    return pc.binary_join_element_wise(_varints(field << 3 | _SIZED, sizes, sizes > 0), bodies, _NOTHING)


def as_column(rows: Sequence[bytes]) -> pa.Array:
    return _binary(b"".join(rows), np.array([len(row) for row in rows], np.int32))


def as_bytes(column: pa.Array) -> bytes:
    """The rows one after the other."""
    whole = pa.ListArray.from_arrays(from_numpy(np.array([0, len(column)], np.int32)), column)
    return bytes(pc.binary_join(whole, _NOTHING)[0].as_py())


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


def _values(column: pa.Array) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """The 64 bits of each row, 0 for a NULL, and which rows are not NULL."""
    is_known = np.from_dlpack(column.is_valid().cast(pa.uint8())).view(np.bool_)
    values = np.frombuffer(column.buffers()[1] or b"", np.uint64, len(column), 8 * column.offset)
    return values * is_known, is_known


def _varints(tag: int, values: NDArray[np.uint64], is_known: NDArray[np.bool_]) -> pa.Array:
    body = np.empty((len(values), len(_varint(int(values.max(initial=0))))), np.uint8)
    sizes = is_known.astype(np.int32)
    for place in range(body.shape[1]):
        goes_on = values > 127
        body[:, place] = values.astype(np.uint8) | goes_on.view(np.uint8) << 7
        sizes += goes_on
        values = values >> np.uint64(7)
    return _tagged(tag, body, sizes)


def _tagged(tag: int, body: NDArray[np.uint8], sizes: NDArray[Any]) -> pa.Array:
    """The tag and the first `sizes` bytes of each row of `body`, or nothing where that size is 0."""
    head = np.frombuffer(_varint(tag), np.uint8)
    present = np.flatnonzero(sizes)
    rows = np.hstack([np.broadcast_to(head, (len(present), len(head))), body[present]])
    sizes = np.where(sizes > 0, sizes + len(head), 0)
    return _binary(rows[np.arange(rows.shape[1]) < sizes[present, None]], sizes)


def _binary(data: bytes | NDArray[np.uint8], sizes: NDArray[Any]) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return pa.Array.from_buffers(pa.binary(), len(sizes), [None, pa.py_buffer(offsets), pa.py_buffer(data)])


_NOTHING = as_column([b""])[0]
