"""One row per AI CPU record that ended in a task of its own.

version: 1
grain: device_id, position
scope: private
"""

import pyarrow as pa

from ascendql.walks.aicpu import match_records

READS = {
    "records": """
        SELECT device_id, a.stream_id, a.task_id, a.position, a.probe, p.aicpu_match = 'shared' AS is_shared
        FROM rec_aicpu AS a CROSS JOIN params AS p
        WHERE a.start_ns IS NOT NULL AND a.end_ns IS NOT NULL
        ORDER BY a.start_ms, a.position
    """,
    "tasks": "SELECT * FROM aicpu_tasks ORDER BY opens, task_uid",
}
COLUMNS = {
    "device_id": ("BIGINT", "NPU number on its host"),
    "position": ("BIGINT", "its row in rec_aicpu"),
    "task_uid": ("BIGINT", "its row in aicpu_tasks"),
}


def run(records: pa.Table, tasks: pa.Table) -> pa.Table:
    return match_records(records, tasks)
