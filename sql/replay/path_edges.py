"""One row per edge of a step's critical path. It runs back from the end of the step on the rank that takes longest,
along the edges that came last, until it is as long as the step. From a rank without kernels it crosses to the twin.

version: 1
grain: end_node, position
scope: private
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ascendql.engine.columns import from_numpy, to_numpy

READS = {
    "edges": """
        WITH arrivals AS (
            SELECT m.start_node, m.start_ns - w.clock_offset_ns AS job_ns FROM replay_meetings AS m
            INNER JOIN (SELECT DISTINCT member, clock_offset_ns FROM replay_windows) AS w ON m.member = w.member
        )
        SELECT e.edge, e.source, e.target, coalesce(own.job_ns - twin.job_ns, e.length_ns) AS length_ns
        FROM replay_edges AS e
        INNER JOIN edge_order AS o ON e.edge = o.edge
        LEFT JOIN arrivals AS own ON if(e.kind = 'twin', e.target, NULL) = own.start_node
        LEFT JOIN arrivals AS twin ON if(e.kind = 'twin', e.source, NULL) = twin.start_node
        WHERE NOT o.closes_circle AND (e.is_last OR own.job_ns - twin.job_ns IS NOT NULL)
        QUALIFY row_number() OVER (PARTITION BY e.target ORDER BY e.is_last) = 1
        ORDER BY e.target""",
    "steps": """
        SELECT end_node, duration_ns FROM replay_windows WHERE weight > 0
        QUALIFY row_number() OVER (PARTITION BY job_id, step_id ORDER BY duration_ns DESC, member ASC) = 1""",
}
COLUMNS = {
    "end_node": ("BIGINT", "the step, in replay_windows"),
    "position": ("BIGINT", "counts back from the end of the step"),
    "edge": ("BIGINT", "its row in replay_edges"),
    "length_ns": ("BIGINT", "its length, as far as it lies in the step"),
}


def run(edges: pa.Table, steps: pa.Table) -> Iterator[pa.Table]:
    ids, targets, lengths = (to_numpy(edges[name]) for name in ("edge", "target", "length_ns"))

    def edges_into(nodes: pa.ChunkedArray) -> list[int]:
        """The row of the edge into each node, or -1."""
        wanted = to_numpy(nodes)
        rows = np.minimum(np.searchsorted(targets, wanted), len(targets) - 1)
        return list(np.where(targets[rows] == wanted, rows, -1).tolist())

    before, length_of = edges_into(edges["source"]), lengths.tolist()
    path: list[tuple[int, int, int, int]] = []
    for step, row in zip(steps.to_pylist(), edges_into(steps["end_node"]), strict=True):
        walked = listed = 0
        while row >= 0 and listed < step["duration_ns"]:
            # A twin that came later leads forwards in time, and that time is not listed twice.
            walked += length_of[row]
            length = max(0, min(walked, step["duration_ns"]) - listed)
            path.append((step["end_node"], len(path), row, length))
            listed, row = listed + length, before[row]
    if path:
        step_nodes, positions, rows, kept = np.array(path).T
        yield pa.table(dict(zip(COLUMNS, map(from_numpy, (step_nodes, positions, ids[rows], kept)), strict=True)))
