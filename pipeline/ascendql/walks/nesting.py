"""Which host calls enclose which. The calls come by thread and start, so a call is enclosed by the earlier ones that
end no sooner.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy

Numbers = NDArray[np.int64]


def nest_calls(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """A batch has thread, start, end and id. The calls that are open at its end are placed with the next one."""
    waiting = np.empty((4, 0), np.int64)
    for batch in batches:
        calls = np.hstack([waiting, [np.from_dlpack(column) for column in batch.columns]])
        threads, starts, ends, _ = calls
        is_open = (threads == threads[-1]) & (ends > starts[-1])
        waiting = calls[:, is_open]
        yield _places(calls, ~is_open)
    if waiting.size:
        yield _places(waiting, np.ones(waiting.shape[1], bool))


def _places(calls: Numbers, is_wanted: NDArray[np.bool_]) -> pa.Table:
    threads = np.split(calls, np.flatnonzero(np.diff(calls[0])) + 1, axis=1)
    uids, parents, depths, is_nested = np.hstack([_on_thread(*thread[1:]) for thread in threads])[:, is_wanted]
    return pa.table(
        {
            "call_uid": from_numpy(uids),
            "parent_uid": from_numpy(parents, depths > 0),
            "depth": from_numpy(depths),
            "is_nested": from_numpy(is_nested),
        }
    )


def _on_thread(starts: Numbers, ends: Numbers, uids: Numbers) -> Numbers:
    rows = np.arange(len(ends))
    # Each call is followed by those inside it, and then by the first that ends later. That one must start outside.
    next_longer = rows[-1] - _last_reaching(ends[::-1], ends[::-1] + 1)[::-1]
    is_nested = np.append(starts, ends.max())[next_longer] >= ends
    # Such a call encloses all that start while it is open. For the few other calls, the ends must be compared.
    depths = np.cumsum(is_nested) - is_nested - np.searchsorted(np.sort(ends[is_nested]), starts, "right")
    others = ends[~is_nested]
    others_before = np.cumsum(~is_nested) - ~is_nested
    under = np.flatnonzero(others_before > np.searchsorted(np.sort(others), starts, "right"))
    depths[under] += _count_reaching(others, others_before[under], ends[under])
    return np.stack([uids, uids[_last_reaching(ends, ends)], depths, is_nested])


def _last_reaching(values: Numbers, marks: Numbers) -> Numbers:
    """For each row, the last row before it whose value is at least its mark; -1 if there is none.

    A row that falls short hands on its own guess, so a long run of them is skipped in a few rounds.
    """
    rows = np.arange(len(values))
    found = np.where(np.maximum.accumulate(values)[rows - 1] >= marks, rows - 1, -1)
    while (rows := rows[(found[rows] >= 0) & (values[found[rows]] < marks[rows])]).size:
        found[rows] = found[found[rows]]
    return found


def _count_reaching(values: Numbers, lengths: Numbers, marks: Numbers) -> Numbers:
    """For each length and mark, how many of `values[:length]` are at least the mark.

    Each binary digit of a length stands for one block of values, in which a binary search counts them.
    """
    size, in_order = len(values), np.sort(values)
    ranks, least_ranks = np.searchsorted(in_order, values), np.searchsorted(in_order, marks)
    counts = np.zeros_like(lengths)
    for digit in range(size.bit_length()):
        by_block = np.sort((np.arange(size) >> digit) * size + ranks)
        blocks = lengths >> digit
        counts += (blocks & 1) * ((blocks << digit) - np.searchsorted(by_block, (blocks - 1) * size + least_ranks))
    return counts
