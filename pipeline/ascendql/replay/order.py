"""Puts the edges of a graph in the order in which a walk takes them."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


def sort_edges(sources: Numbers, targets: Numbers) -> tuple[Numbers, NDArray[np.bool_]]:
    """An order in which each edge comes after all edges into its source, and which edges had to be cut for it.

    Calls that were matched wrongly can make ranks wait for each other in a circle. Then the first given edge whose
    target still waits is forced through. So give each rank's edges in the order of time.
    """
    nodes, numbered = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    sources, targets = numbered[: len(sources)], numbered[len(sources) :]
    by_source = np.argsort(sources, kind="stable")
    bounds = np.searchsorted(sources[by_source], np.arange(len(nodes) + 1)).tolist()
    followers = targets[by_source].tolist()
    counts = np.bincount(targets, minlength=len(nodes))
    ready, awaited = np.flatnonzero(counts == 0).tolist(), counts.tolist()
    stuck = (node for node in map(int, targets) if awaited[node] > 0)
    done: list[int] = []
    while len(done) < len(nodes):
        if not ready:
            ready.append(next(stuck))
            awaited[ready[0]] = 0
        node = ready.pop()
        done.append(node)
        for follower in followers[bounds[node] : bounds[node + 1]]:
            awaited[follower] -= 1
            if awaited[follower] == 0:
                ready.append(follower)
    places = np.argsort(done)
    return np.argsort(places[targets], kind="stable"), places[sources] >= places[targets]
