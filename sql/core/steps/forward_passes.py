"""One row per forward pass of a serving job whose steps nothing marks, from its first kernel to its last.

version: 1
grain: device_id, step_id
scope: private
"""

from collections.abc import Iterator

import pyarrow as pa

from ascendql.model.serving import find_steps

READS = {
    "kernels": """
        SELECT * FROM model_kernels
        WHERE NOT is_warmup AND device_id NOT IN (SELECT device_id FROM step_candidates)
        ORDER BY task_uid
    """,
    "operators": "SELECT * FROM operator_roles ORDER BY operator_id",
    "calls": "SELECT * FROM model_calls",
}
COLUMNS = {
    "device_id": ("BIGINT", "NPU number on its host"),
    "step_id": ("BIGINT", "counted from 1"),
    "start_ns": ("BIGINT", "ns since the epoch"),
    "end_ns": ("BIGINT", "ns since the epoch"),
}


def run(kernels: pa.Table, operators: pa.Table, calls: pa.Table) -> Iterator[pa.Table]:
    return find_steps(kernels, operators, calls)
