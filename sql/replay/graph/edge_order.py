"""One row per edge, in an order in which each comes after all edges into its source.

version: 1
grain: edge
scope: private
"""

import numpy as np
import pyarrow as pa

from ascendql.engine.columns import from_numpy, to_numpy
from ascendql.replay.order import sort_edges

READS = {"edges": "SELECT edge, source, target FROM replay_edges ORDER BY member, target_ns, target, source, kind"}
COLUMNS = {
    "edge": ("BIGINT", "its row in replay_edges"),
    "position": ("BIGINT", "its place in the order"),
    "closes_circle": ("BOOLEAN", "it would close a circle, and is left out of every walk"),
}


def run(edges: pa.Table) -> pa.Table:
    order, closes_circle = sort_edges(to_numpy(edges["source"]), to_numpy(edges["target"]))
    return pa.table(
        {
            "edge": from_numpy(to_numpy(edges["edge"])[order]),
            "position": from_numpy(np.arange(len(order))),
            "closes_circle": from_numpy(closes_circle[order].astype(np.int8)),
        }
    )
