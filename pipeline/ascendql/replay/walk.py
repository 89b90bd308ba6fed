"""Replays one job: how far each instant moves when some edges get another length."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]


class Special(IntEnum):
    """The edges that an assumption or a change can switch off. The stage `savings` gives these numbers."""

    CUT = 1
    TWIN = 2
    GUESS = 3
    ABSENT = 4
    BLOCKING = 5


@dataclass(frozen=True)
class Assumptions:
    """What the replay takes for granted where the captures say nothing."""

    twins_follow: bool = True
    absent_ranks_follow: bool = False
    guess_host: bool = False


class Replay:
    """`edges` are in walking order. `steps` has a row for each device and replayed step."""

    def __init__(self, edges: Columns, steps: Columns) -> None:
        ends = (edges["source"], edges["target"], steps["begin_node"], steps["end_node"])
        nodes, numbered = np.unique(np.concatenate(ends), return_inverse=True)
        sources, self._targets, self._begins, self._ends = np.split(numbered, np.cumsum([len(e) for e in ends[:-1]]))
        self._source_list, self._target_list = sources.tolist(), self._targets.tolist()
        self._lengths, self._slacks, self._steps = edges["length_ns"], edges["slack_ns"], steps
        self._is = {special: edges["special"] == special for special in Special}
        self._has_twin_edge = np.isin(self._targets, self._targets[self._is[Special.TWIN]])
        # A node stays where it was recorded if nothing leads to it, or if what led to it was cut.
        self._floor = np.zeros(len(nodes))
        self._floor[self._targets[~self._is[Special.TWIN] & ~self._is[Special.GUESS]]] = -np.inf
        self._floor[self._targets[self._is[Special.CUT]]] = 0

    def alternatives(self) -> list[Assumptions]:
        """The other assumptions that could change an answer for this job; they give the ends of its range."""
        lacks_work = self._is[Special.TWIN].any() or self._is[Special.GUESS].any()
        return [
            *[Assumptions(twins_follow=False, guess_host=True)] * bool(lacks_work),
            *[Assumptions(absent_ranks_follow=True)] * bool(self._is[Special.ABSENT].any()),
        ]

    def gain_ns(self, scales: NDArray[np.float64], assumptions: Assumptions) -> int:
        """How much shorter the steps become on the rank that takes longest, with each edge's length times its scale."""
        shifts, steps = self._shifts(scales, assumptions), self._steps
        changed = steps["duration_ns"] + shifts[self._ends] - shifts[self._begins]
        # Where a rank follows its twin, the twin's step says more than its own calls do.
        weights = steps["weight"] * ~(assumptions.twins_follow & (steps["has_twin"] > 0))
        before, after = (np.bincount(steps["member"], weights * ns).max() for ns in (steps["duration_ns"], changed))
        return round(float(before - after))

    def _shifts(self, scales: NDArray[np.float64], assumptions: Assumptions) -> NDArray[np.float64]:
        """shift(target) = max(shift(source) + change of length - slack), over the edges into it."""
        floor, lengths = self._floor.copy(), self._lengths * scales
        if assumptions.twins_follow:
            lengths[self._has_twin_edge] = 0
        if not assumptions.absent_ranks_follow:
            as_recorded = self._is[Special.ABSENT] & (scales == 1)
            lengths[as_recorded], floor[self._targets[as_recorded]] = 0, 0
        moves = lengths - self._lengths - self._slacks
        moves[
            self._is[Special.CUT]
            | (self._is[Special.TWIN] & (not assumptions.twins_follow))
            | (self._is[Special.GUESS] & (not assumptions.guess_host))
            | (self._is[Special.BLOCKING] & (scales == 0))
        ] = -np.inf
        shifts = floor.tolist()
        for source, target, move in zip(self._source_list, self._target_list, moves.tolist(), strict=True):
            shift = shifts[source] + move
            if shift > shifts[target]:
                shifts[target] = shift
        return np.array(shifts)
