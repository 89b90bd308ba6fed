"""Labels every kernel of a capture, step by step."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy, to_numpy
from ascendql.model.blocks import BLOCKS
from ascendql.model.devices import Device, read_devices
from ascendql.model.parts import BLOCK, LAYER, MICROBATCH, PASS, PHASE, PHASES, label_step
from ascendql.model.sequence import Sequence

_HINTS = {None: 0, "backward": ord("b"), "optimizer": ord("o")}


def label_kernels(kernels: pa.Table, operators: pa.Table, calls: pa.Table, hints: pa.Table) -> Iterator[pa.Table]:
    """The rows of kernel_parts, device by device."""
    uids, steps, sizes = (
        to_numpy(kernels["task_uid"]),
        to_numpy(kernels["step_id"]),
        to_numpy(operators["output_elements"]),
    )
    hinted = np.searchsorted(uids, to_numpy(hints["task_uid"]))
    phases, blocks = np.zeros(len(uids), np.uint32), np.zeros(len(uids), np.int32)
    phases[hinted] = [_HINTS[phase] for phase in hints["phase"].to_pylist()]
    blocks[hinted] = [BLOCKS.index(block) for block in hints["block"].to_pylist()]
    for device in read_devices(kernels, operators, calls, phases):
        labels = _label_device(device, steps[device.main], sizes[device.operators])
        # A kernel of a side stream belongs to the part that was running when it began.
        labels = labels[:, np.searchsorted(device.main, device.rows, side="right")]
        labels[BLOCK] = np.where(labels[BLOCK] > 0, labels[BLOCK], blocks[device.rows])
        yield pa.table(
            {
                "device_id": from_numpy(np.full(len(device.rows), device.device_id)),
                "task_uid": from_numpy(uids[device.rows]),
                "phase": _names(PHASES, labels[PHASE]),
                "block": _names(BLOCKS, labels[BLOCK]),
                "microbatch": from_numpy(labels[MICROBATCH] - 1, labels[MICROBATCH] > 0),
                "layer": from_numpy(labels[LAYER] - 1, labels[LAYER] > 0),
                "pass_id": from_numpy(labels[PASS], labels[PASS] > 0),
            }
        )


def _label_device(device: Device, steps: NDArray[np.int64], sizes: NDArray[np.float64]) -> NDArray[np.int32]:
    """The labels of the main sequence, after a first column that is unknown."""

    # Most steps run the same kernels as an earlier one, if on other shapes.
    @lru_cache(maxsize=64)
    def labelled(step: Sequence, step_sizes: bytes) -> NDArray[np.int32]:
        return label_step(step, np.frombuffer(step_sizes))

    labels, passes = np.zeros((5, len(steps) + 1), np.int32), 0
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(steps)) + 1).tolist(), len(steps)]):
        own = labels[:, start + 1 : end + 1]
        own[:] = labelled(*_renumbered(Sequence(*(text[start:end] for text in device.kernels)), sizes[start:end]))
        own[PASS, own[PASS] > 0] += passes
        passes = int(own[PASS].max(initial=passes))
    return labels


def _renumbered(step: Sequence, sizes: NDArray[np.float64]) -> tuple[Sequence, bytes]:
    """Only the equality of shapes matters, so steps that differ in their batch alone become the same."""
    symbols = step.symbols.translate({ord(symbol): n for n, symbol in enumerate(dict.fromkeys(step.symbols), 1)})
    numbers = np.where(np.isnan(sizes), np.nan, np.searchsorted(np.sort(sizes), sizes))
    return step._replace(symbols=symbols), numbers.tobytes()


def _names(names: tuple[str | None, ...], codes: NDArray[np.int32]) -> pa.Array:
    offsets = np.cumsum([0, *(len(name or "") for name in names)], dtype=np.int32)
    text = "".join(name or "" for name in names).encode()
    words = pa.Array.from_buffers(pa.string(), len(names), [None, pa.py_buffer(offsets), pa.py_buffer(text)])
    return pa.DictionaryArray.from_arrays(from_numpy(codes, codes > 0), words)
