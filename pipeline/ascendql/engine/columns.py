"""Columns of numbers between Arrow and NumPy. pyarrow's own conversions import pandas, which takes half a second."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def to_numpy(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column of integers or doubles that has no NULL."""
    if not len(column):
        return np.empty(0, np.float64 if pa.types.is_floating(column.type) else np.int64)
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks])


def from_numpy(values: NDArray[Any], is_known: NDArray[np.bool_] | None = None) -> pa.Array:
    """A column of integers or doubles, NULL where `is_known` is false."""
    validity = None if is_known is None else pa.py_buffer(np.packbits(is_known, bitorder="little"))
    buffers = [validity, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)
