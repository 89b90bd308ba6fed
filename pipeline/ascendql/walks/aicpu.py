"""Matches the records of the AI CPU to the tasks in which they ended."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ascendql.engine.columns import from_numpy

Key = tuple[int, int, int]


def match_records(records: pa.Table, tasks: pa.Table) -> pa.Table:
    """Scan both tables forward, for each device, stream and task id. Both are sorted by their start.

    A task is passed for good once a record has ended after it, or has taken it and is not shared.
    """
    queues: dict[Key, deque[tuple[float, float, int]]] = defaultdict(deque)
    for device, stream, task, opens, closes, uid in _rows(tasks, "opens", "closes", "task_uid"):
        queues[device, stream, task].append((opens, closes, uid))
    devices, positions, uids = [], [], []
    for device, stream, task, position, end, is_shared in _rows(records, "position", "probe", "is_shared"):
        queue = queues[device, stream, task]
        while queue and queue[0][1] < end:
            queue.popleft()
        if queue and queue[0][0] <= end:
            devices.append(device)
            positions.append(position)
            uids.append((queue[0] if is_shared else queue.popleft())[2])
    columns = {"device_id": devices, "position": positions, "task_uid": uids}
    return pa.table({name: from_numpy(np.array(values, np.int64)) for name, values in columns.items()})


def _rows(table: pa.Table, *names: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].to_pylist() for name in ("device_id", "stream_id", "task_id", *names)), strict=True)
