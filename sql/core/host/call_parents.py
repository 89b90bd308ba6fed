"""One row per host call, with its place among the calls of its thread.

version: 2
grain: call_uid
scope: private
"""

from collections.abc import Iterator

import pyarrow as pa

from ascendql.walks.nesting import nest_calls

READS = {
    # A call without length takes up its nanosecond: it is inside what starts then, and outside what ends then.
    # Of calls with the same start and end, the one of the higher level is outside.
    "calls": """
        SELECT coalesce(thread_id, -1) AS thread_id, start_ns, greatest(end_ns, start_ns + 1) AS until_ns, call_uid
        FROM host_calls
        ORDER BY 1, start_ns, until_ns DESC, (if(duration_ns = 0, 16, 0) + CASE level
            WHEN 'python' THEN 1 WHEN 'mstx' THEN 2 WHEN 'op' THEN 3 WHEN 'queue' THEN 4 WHEN 'acl' THEN 5
            WHEN 'model' THEN 6 WHEN 'node' THEN 7 WHEN 'communication' THEN 8 ELSE 9
        END)::TINYINT, call_uid
    """
}
COLUMNS = {
    "call_uid": ("BIGINT", "its row in api_calls"),
    "parent_uid": ("BIGINT", "of the calls that enclose it, the last to start"),
    "depth": ("BIGINT", "how many calls enclose it"),
    "is_nested": ("BOOLEAN", "no call starts inside it and ends after it"),
}


def run(calls: pa.RecordBatchReader) -> Iterator[pa.Table]:
    return nest_calls(calls)
