"""One row per kernel: its place in the model, found from the repetition of kernels. What fits no pattern is NULL.

version: 1
grain: task_uid
"""

from collections.abc import Iterator

import pyarrow as pa

from ascendql.model.labels import label_kernels

READS = {
    "kernels": """
        SELECT k.*, coalesce(w.step_id, -1) AS step_id
        FROM model_kernels AS k
        INNER JOIN work_launches AS w USING (task_uid)
        ORDER BY k.task_uid
    """,
    "operators": """
        SELECT r.*, coalesce(w.output_elements, 'NaN') AS output_elements
        FROM operator_roles AS r
        INNER JOIN operator_work AS w USING (operator_id)
        ORDER BY r.operator_id
    """,
    "calls": "SELECT * FROM model_calls",
    "hints": "SELECT * FROM launch_hints",
}
COLUMNS = {
    "device_id": ("BIGINT", "NPU number on its host"),
    "task_uid": ("BIGINT", "its row in kernels"),
    "phase": ("VARCHAR", "forward, recompute, backward or optimizer"),
    "microbatch": ("BIGINT", "from 0 in each step"),
    "layer": ("BIGINT", "from 0 among the layers that this device runs; NULL outside them"),
    "block": ("VARCHAR", "attention, mlp, moe, embedding, head, loss or sampling"),
    "pass_id": ("BIGINT", "the run through the layers, counted on the device; NULL outside them"),
}


def run(kernels: pa.Table, operators: pa.Table, calls: pa.Table, hints: pa.Table) -> Iterator[pa.Table]:
    return label_kernels(kernels, operators, calls, hints)
