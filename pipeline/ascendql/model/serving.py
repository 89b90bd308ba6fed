"""Cuts the kernels of a serving job into steps: a forward pass each, with its preparation, head and sampling."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy, to_numpy
from ascendql.model.devices import read_devices
from ascendql.model.periods import find_passes
from ascendql.model.sequence import HEAVY, Sequence, places

_SERVING_ROLES = {"inference_attention", "decode_attention", "prefill_attention", "paged_attention", "kv_cache"}


def find_steps(kernels: pa.Table, operators: pa.Table, calls: pa.Table) -> Iterator[pa.Table]:
    """The rows of forward_passes, device by device."""
    is_serving = not _SERVING_ROLES.isdisjoint(operators["role"].to_pylist())
    all_starts, all_ends = to_numpy(kernels["start_ns"]), to_numpy(kernels["end_ns"])
    for device in read_devices(kernels, operators, calls, np.zeros(len(kernels), np.uint32)):
        starts, ends = all_starts[device.main], np.maximum.accumulate(all_ends[device.main])
        pauses = np.concatenate([[0], starts[1:] - ends[:-1], [0]])
        if edges := step_edges(device.kernels, pauses, is_serving):
            yield pa.table(
                {
                    "device_id": from_numpy(np.full(len(edges) - 1, device.device_id)),
                    "step_id": from_numpy(np.arange(1, len(edges))),
                    "start_ns": from_numpy(starts[edges[:-1]]),
                    "end_ns": from_numpy(ends[np.array(edges[1:]) - 1]),
                }
            )


def step_edges(kernels: Sequence, pauses: NDArray[np.int64], is_serving: bool) -> list[int]:
    """The first kernel of each step, and the end of the last. `pauses` is the idle time before each kernel.

    There are none in training. A lone pass is a step only if `is_serving`, as its kernels' types can tell.
    """
    roles = kernels.roles
    if "b" in kernels.hints or "O" in roles:
        return []
    passes = find_passes(kernels)
    if any(run.is_backward for run in passes) or len(passes) < (1 if is_serving else 2):
        return []

    def border(start: int, end: int) -> int:
        """The host prepares a step after the head and sampling of the last one, and before its own embedding."""
        start = max(places("[AMS]", roles, start, end), default=start - 1) + 1
        end = min(places("E", roles, start, end), default=end)
        return start + int(np.argmax(pauses[start : end + 1]))

    # What precedes the first pass may be the end of another, and what follows the last the start of one.
    first, last = passes[0].start, passes[-1].end
    start = border(0, first) if HEAVY.search(roles, 0, first) and places("[ES]", roles, 0, first) else 0
    lookup = roles.rfind("E", last)
    end = border(last, lookup) if lookup >= 0 and "S" not in roles[lookup:] else len(roles)
    return [start, *(border(one.end, other.start) for one, other in pairwise(passes)), end]
