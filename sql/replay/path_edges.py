"""One row per edge of a step's critical path. It runs back from the end of the step on the rank that takes longest,
along the edges that came last, until it is as long as the step.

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
        SELECT edge, source, target, length_ns FROM replay_edges INNER JOIN edge_order USING (edge)
        WHERE is_last AND NOT is_cut ORDER BY target""",
    "steps": """
        SELECT end_node, duration_ns FROM replay_windows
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
        left = step["duration_ns"]
        while row >= 0 and left > 0:
            path.append((step["end_node"], len(path), row, min(left, length_of[row])))
            left, row = left - length_of[row], before[row]
    if path:
        step_nodes, positions, rows, kept = np.array(path).T
        yield pa.table(dict(zip(COLUMNS, map(from_numpy, (step_nodes, positions, ids[rows], kept)), strict=True)))
