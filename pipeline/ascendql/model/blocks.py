"""Splits one layer into its blocks, and finds the forward kernels that a backward layer computes again."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ascendql.model.sequence import EXPERTS, HEAVY, count_heavy, places

BLOCKS = (None, "attention", "mlp", "moe", "embedding", "head", "loss", "sampling")
NO_BLOCK, ATTENTION, MLP, MOE, EMBEDDING, HEAD, LOSS, SAMPLING = (bytes([code]) for code in range(len(BLOCKS)))

# Attention ends with its output matmul, and the next norm opens the MLP. Without a known norm, the next matmul does.
_FORWARD_ATTENTION = (re.compile(".*A[^M]*M[^NGXR]*(?=N)"), re.compile(".*A[^M]*M[^MGXR]*"))
# Backward, the MLP comes first. Attention begins with the two matmuls of its output, after the MLP's norm.
_BACKWARD_MLP = (re.compile("[^a]*n[^Ma]*(?=M[^a]*a)"), re.compile("[^a]+?(?=(M[^MGgXRr]*){1,2}a)"))


@lru_cache(maxsize=1024)
def layer_blocks(roles: str, is_backward: bool) -> bytes:
    """The block of each kernel."""
    if "A" not in roles.upper():
        experts = places(EXPERTS, roles)
        start, end = (experts[0], experts[-1] + 1) if experts else (0, 0)
        return NO_BLOCK * start + MOE * (end - start) + NO_BLOCK * (len(roles) - end)
    rest = MOE if EXPERTS.search(roles) else MLP
    matches = (pattern.match(roles) for pattern in (_BACKWARD_MLP if is_backward else _FORWARD_ATTENTION))
    split = next((match.end() for match in matches if match), 0 if is_backward else len(roles))
    first, second = (rest, ATTENTION) if is_backward else (ATTENTION, rest)
    return first * split + second * (len(roles) - split)


@lru_cache(maxsize=1024)
def recomputed(symbols: str, roles: str, forward: str) -> tuple[tuple[int, int], ...]:
    """The stretches of a backward layer that repeat the layer `forward`: a part of it, or only a norm or attention."""
    stretches, rest = [], symbols
    while sum(rest[at] in forward for at in places(HEAVY, roles)) > 1:
        start, _, size = SequenceMatcher(None, rest, forward, autojunk=False).find_longest_match()
        found = roles[start : start + size]
        # Square matmuls have the same shapes both ways, so a match counts only with some variety in it.
        if count_heavy(found) < 2 or len(set(rest[start : start + size])) < 3 or found != found.upper():
            break
        stretches.append((start, start + size))
        rest = rest[:start] + "\0" * size + rest[start + size :]
    return (*stretches, *((at, at + 1) for at in places("[ANV]", roles) if rest[at] in forward))
