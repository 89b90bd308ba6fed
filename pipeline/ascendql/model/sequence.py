"""Kernels as strings with one character each, so that slices, hashes and regular expressions do the walking."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

# The letter of each role of `kernel_patterns`. A kernel that computes a gradient has the small letter.
LETTERS = {
    "attention": "A",
    "inference_attention": "A",
    "decode_attention": "A",
    "prefill_attention": "A",
    "paged_attention": "A",
    "linear_attention": "A",
    "attention_helper": "H",
    "kv_cache": "H",
    "matmul": "M",
    "fused_matmul": "M",
    "conv": "C",
    "grouped_matmul": "G",
    "fused_experts": "G",
    "exchange": "X",
    "routing": "R",
    "norm": "N",
    "activation": "V",
    "rotary": "V",
    "embedding": "E",
    "indexing": "I",
    "loss": "L",
    "sampling": "S",
    "optimizer": "O",
    "layout": "T",
    "ones": "1",
}
OTHER = "."
# Stands for OTHER where the capture does not tell cube kernels from the rest, so that any kernel may be heavy.
MAYBE_HEAVY = "B"
# The kernels that carry a layer. Copies and casts come and go between them, but these repeat exactly.
HEAVY = re.compile("[ABMCGX]", re.IGNORECASE)
EXPERTS = re.compile("[GXR]", re.IGNORECASE)


class Sequence(NamedTuple):
    """The kernels of one step in the order of their starts, without those of side streams."""

    types: str
    symbols: str
    """As `types`, but heavy kernels also differ by their shapes."""
    roles: str
    hints: str
    """b if the kernel is known to be of the backward pass, o if of the optimizer."""
    calls: str
    """p if the device paused for a point-to-point call just before the kernel, c if another call began there."""


class Pass(NamedTuple):
    """One run through the layers. The n-th layer to run is the kernels from edges[n] up to edges[n + 1]."""

    edges: list[int]
    is_backward: bool

    @property
    def start(self) -> int:
        return self.edges[0]

    @property
    def end(self) -> int:
        return self.edges[-1]

    @property
    def layers(self) -> int:
        return len(self.edges) - 1


def places(pattern: str | re.Pattern[str], text: str, start: int = 0, end: int | None = None) -> list[int]:
    return [match.start() for match in re.compile(pattern).finditer(text, start, len(text) if end is None else end)]


@lru_cache(maxsize=1024)
def count_heavy(roles: str) -> int:
    return len(HEAVY.findall(roles))


def common_prefix(one: str, other: str) -> int:
    if one.startswith(other):
        return len(other)
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))


def shared(one: str, other: str) -> int:
    """How many kernels the two have in common, in any order."""
    return len(one) if one == other else (Counter(one) & Counter(other)).total()
