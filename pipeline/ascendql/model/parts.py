"""Labels the kernels of one step: first the layers of its passes, then what lies between them."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ascendql.model import blocks
from ascendql.model.periods import find_passes
from ascendql.model.sequence import HEAVY, Pass, Sequence, places

PHASES = (None, "forward", "recompute", "backward", "optimizer")
_NO_PHASE, _FORWARD, _RECOMPUTE, _BACKWARD, _OPTIMIZER = (bytes([code]) for code in range(len(PHASES)))
# The rows of the labels. Phase and block are positions in PHASES and BLOCKS; the others count from 1. 0 is unknown.
PHASE, BLOCK, PASS, MICROBATCH, LAYER = range(5)

_UNLABELLED = re.compile(_NO_PHASE + b"+")


def label_step(kernels: Sequence, sizes: NDArray[np.float64]) -> NDArray[np.int32]:
    """Five labels for each kernel. `sizes` are the elements of each kernel's first output, NaN where unknown."""
    step = _Step(kernels, sizes)
    passes = find_passes(kernels)
    step.label_layers(passes)
    for before, after in pairwise([None, *passes, None]):
        step.label_between(before, after)
    step.fill_phases()
    step.labels[PHASE], step.labels[BLOCK] = np.frombuffer(step.phases, np.uint8), np.frombuffer(step.blocks, np.uint8)
    step.spread_microbatches(passes)
    return step.labels


class _Step:
    def __init__(self, kernels: Sequence, sizes: NDArray[np.float64]) -> None:
        self.kernels, self.roles, self.sizes = kernels, kernels.roles, sizes
        self.phases, self.blocks = bytearray(len(sizes)), bytearray(len(sizes))
        self.labels = np.zeros((5, len(sizes)), np.int32)

    def label_layers(self, passes: list[Pass]) -> None:
        symbols, roles = self.kernels.symbols, self.roles
        forwards: list[Pass] = []
        backwards = end = 0
        for number, run in enumerate(passes, 1):
            # Where nothing marks the steps, the optimizer ends one.
            if roles.find("O", end, run.start) >= 0:
                forwards, backwards = [], 0
            start, end = run.start, run.end
            if run.is_backward:
                backwards += 1
            else:
                forwards.append(run)
            numbers = np.arange(1, run.layers + 1)
            self.labels[PASS, start:end] = number
            self.labels[MICROBATCH, start:end] = backwards if run.is_backward else len(forwards)
            self.labels[LAYER, start:end] = np.repeat(numbers[::-1] if run.is_backward else numbers, np.diff(run.edges))
            _fill(self.phases, start, end, _BACKWARD if run.is_backward else _FORWARD)
            self.blocks[start:end] = b"".join(
                blocks.layer_blocks(roles[a:b], run.is_backward) for a, b in pairwise(run.edges)
            )
            if run.is_backward and forwards:
                twins = list(pairwise(forwards[min(backwards, len(forwards)) - 1].edges))
                for (a, b), (c, d) in zip(pairwise(run.edges), reversed(twins), strict=False):
                    if stretches := blocks.recomputed(symbols[a:b], roles[a:b], symbols[c:d]):
                        self._label_recomputed(a, b, stretches)

    def _label_recomputed(self, start: int, end: int, stretches: tuple[tuple[int, int], ...]) -> None:
        for a, b in stretches:
            _fill(self.phases, start + a, start + b, _RECOMPUTE)
            if b - a > 1:
                self.blocks[start + a : start + b] = blocks.layer_blocks(self.roles[start + a : start + b], False)

    def label_between(self, before: Pass | None, after: Pass | None) -> None:
        start, end = before.end if before else 0, after.start if after else len(self.roles)
        self._label_by_name(start, end)
        if before and before.is_backward:
            self._label_embedding_gradient(start, end)
        if after and not after.is_backward:
            end = self._label_embedding(start, end)
        if before and not before.is_backward:
            self._label_head(before, end, is_training=bool(after and after.is_backward))

    def _label_by_name(self, start: int, end: int) -> None:
        for pattern, text, labels, label in (
            ("[ACELS]", self.roles, self.phases, _FORWARD),
            ("b", self.kernels.hints, self.phases, _BACKWARD),
            ("O", self.roles, self.phases, _OPTIMIZER),
            ("o", self.kernels.hints, self.phases, _OPTIMIZER),
            ("[Aa]", self.roles, self.blocks, blocks.ATTENTION),
            ("[Ee]", self.roles, self.blocks, blocks.EMBEDDING),
            ("[Ll]", self.roles, self.blocks, blocks.LOSS),
        ):
            for match in re.compile(f"{pattern}+").finditer(text, start, end):
                _fill(labels, *match.span(), label)

    def _label_embedding(self, start: int, end: int) -> int:
        """From the lookup to the first layer. Returns where it begins."""
        lookups = places("E", self.roles, start, end)
        # In a graph, only its type and the size of its result tell the lookup.
        lookups = lookups or [at for at in places("I", self.roles, start, end) if self.sizes[at] == self.sizes[end]]
        free = max(places("[MOS]", self.roles, start, lookups[-1]), default=start) if lookups else end
        first = next((at for at in lookups if at >= free), end)
        _fill(self.phases, first, end, _FORWARD)
        _fill(self.blocks, first, first + len(self.roles[first:end].rstrip("N")), blocks.EMBEDDING)
        return first

    def _label_embedding_gradient(self, start: int, end: int) -> None:
        """Up to the gradient, and on while it is cast and accumulated."""
        if (at := self.roles.find("e", start, end)) >= 0:
            last = self._while_sized(at, end)
            _fill(self.phases, start, last, _BACKWARD)
            _fill(self.blocks, start, last, blocks.EMBEDDING)

    def _label_head(self, before: Pass, end: int, is_training: bool) -> None:
        """The matmuls after the last layer are the head. What lies between those of the two directions is the loss."""
        symbols, roles, start = self.kernels.symbols, self.roles, before.end
        matmuls = places(HEAVY, roles, start, end)
        # A pass that is cut short ends in part of a layer. Without shapes, the head looks the same but stands alone.
        if matmuls and symbols.find(symbols[matmuls[0]], before.start, start) >= 0 and not is_training:
            is_head = np.isnan(self.sizes[matmuls[0]]) and re.compile("[SL]").search(roles, matmuls[0], end)
            matmuls = matmuls if is_head else []
        if not matmuls or roles[matmuls[0]] != "M":
            return
        first = matmuls[0]
        _fill(self.phases, start, first + 1, _FORWARD)
        self.blocks[first] = blocks.HEAD[0]
        if not is_training or len(matmuls) == 1:
            stop = matmuls[1] if len(matmuls) > 1 else end
            for letter, block in (("S", blocks.SAMPLING), ("L", blocks.LOSS)):
                _fill(self.blocks, first + 1, roles.rfind(letter, first, stop) + 1, block)
            return
        _fill(self.blocks, first + 1, matmuls[-1], blocks.LOSS)
        for at in matmuls[1:]:
            last = at + 1 if self.sizes[at] == self.sizes[first] else self._while_sized(at, end)
            _fill(self.blocks, first + len(roles[first:at].rstrip("T")), last, blocks.HEAD)
        # Two of the head's three matmuls are backward.
        turn = matmuls[-2 * (len(matmuls) // 3) or -1]
        _fill(self.phases, turn, end, _BACKWARD)

    def _while_sized(self, at: int, end: int) -> int:
        """The end of the kernels after `at` that only convert or add up its result."""
        return next(
            (
                after
                for after in range(at + 1, end)
                if not (self.roles[after] == "T" or (self.roles[after] == "." and self.sizes[after] == self.sizes[at]))
            ),
            end,
        )

    def fill_phases(self) -> None:
        """Give each unlabelled stretch the phase of its neighbours, as far as that is safe."""
        known, calls = bytes(self.phases), self.kernels.calls
        is_inference = _BACKWARD not in known and _OPTIMIZER not in known
        is_optimizer_marked = "o" in self.kernels.hints
        for match in _UNLABELLED.finditer(known):
            start, end = match.span()
            before, after = known[max(start - 1, 0) : start], known[end : end + 1]
            if before == after or is_inference:
                _fill(self.phases, start, end, before or after or _NO_PHASE)
            elif (before, after) == (_FORWARD, _BACKWARD):
                # Autograd starts from a tensor of ones.
                turn = seed if (seed := self.roles.rfind("1", start, end)) >= 0 else end
                self.phases[start:end] = _FORWARD * (turn - start) + _BACKWARD * (end - turn)
            else:
                # A phase reaches to the nearest communication call. A pass that has an embedding begins there.
                pauses = places("[cp]", calls, start, end + 1)
                if before == _OPTIMIZER and not is_optimizer_marked:
                    _fill(self.phases, start, min(pauses, default=end), _OPTIMIZER)
                is_open = not is_optimizer_marked if after == _OPTIMIZER else after == _FORWARD
                if is_open and self.blocks[end] != blocks.EMBEDDING[0]:
                    _fill(self.phases, max(pauses, default=end if before == _OPTIMIZER else start), end, after)

    def spread_microbatches(self, passes: list[Pass]) -> None:
        """The kernels next to a pass that have its phase belong to its micro-batch."""
        for before, after in pairwise([None, *passes, None]):
            start, end = before.end if before else 0, after.start if after else len(self.roles)
            phases = bytes(self.phases[start:end])
            if after:
                first = start + len(phases.rstrip(_BACKWARD if after.is_backward else _FORWARD))
                self.labels[MICROBATCH, first:end] = self.labels[MICROBATCH, end]
            if before:
                last = end - len(phases.lstrip(_BACKWARD if before.is_backward else _FORWARD))
                if after and not after.is_backward and (at := self.blocks.find(blocks.EMBEDDING, start, last)) >= 0:
                    last = last if before.is_backward else at
                self.labels[MICROBATCH, start:last] = self.labels[MICROBATCH, start - 1]


def _fill(labels: bytearray, start: int, end: int, label: bytes) -> None:
    if end > start:
        labels[start:end] = label * (end - start)
