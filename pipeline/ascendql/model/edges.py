"""Finds where the layers of a pass begin and end, given one anchor in each.

A period can be cut anywhere. The right cut is where the repetition begins: a forward pass starts with a whole layer,
and is followed by a final norm that looks like the start of another. A backward pass is the mirror image.
"""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

from ascendql.model.sequence import HEAVY, Sequence, common_prefix

# So many kernels next to a pass may match its layers by chance.
SLACK = 2
_INPUT_NORM = re.compile("N[^NM]*M[^M]*$")


def layer_edges(
    kernels: Sequence, anchors: list[int], start: int, end: int, is_backward: bool, is_named: bool
) -> list[int]:
    """The first kernel of each layer, and the end of the last. All lie between `start` and `end`."""
    symbols, roles = kernels.symbols[start:end], kernels.roles[start:end]
    if is_backward:
        edges = _edges(symbols[::-1], roles[::-1], [end - 1 - at for at in reversed(anchors)], is_named)
        return [end - edge for edge in reversed(edges)]
    return [start + edge for edge in _edges(symbols, roles, [at - start for at in anchors], is_named)]


def _edges(symbols: str, roles: str, anchors: list[int], is_named: bool) -> list[int]:
    first, last = anchors[0], anchors[-1]
    # The segment that leads to an anchor like the first one shows how a layer begins.
    start, end = next((pair for pair in pairwise(anchors) if symbols[pair[1]] == symbols[first]), anchors[:2])
    cut = start + _first_cut(symbols[start:end], roles[start:end], symbols[:first], symbols[last:], is_named)
    closing, opening = symbols[start:cut], symbols[cut:end]
    cuts = [
        b - len(opening) if symbols.endswith(opening, a + 1, b) else a + _like_cut(symbols[a:b], closing, opening)
        for a, b in pairwise(anchors)
    ]
    openings = dict.fromkeys(symbols[at:anchor] for at, anchor in zip(cuts, anchors[1:], strict=True))
    closings = dict.fromkeys(symbols[anchor:at] for anchor, at in zip(anchors, cuts, strict=False))
    before = _reach(symbols[:first][::-1], [part[::-1] for part in openings])
    return [first - before, *cuts, last + max(_reach(symbols[last:], list(closings)), 1)]


def _first_cut(segment: str, roles: str, before: str, after: str, is_named: bool) -> int:
    """Where in a segment the next layer begins. `before` leads to the first anchor, and `after` starts at the last."""
    leading, closed = common_prefix(before[::-1], segment[:0:-1]), max(common_prefix(after, segment), 1)
    opened = len(segment) - leading
    # The recording may have begun in mid-layer, and a first layer may prepare tables between its matmul and attention.
    is_doubtful = leading == len(before) or (is_named and not HEAVY.search(roles, opened))
    # Without shapes the head matches the first matmul of a layer, so the last match proves nothing.
    if is_doubtful and HEAVY.search(roles, *((closed, opened) if closed < opened else (opened, closed - 1))):
        if closed < len(after):
            return closed - (closed > 1 and roles[closed - 1] == "N")
        if is_named and (norm := _INPUT_NORM.search(roles)):
            return norm.start()
    # The addition that ends the embedding looks like the one that ends a layer.
    norm_at = roles.find("N", opened, min(closed, opened + SLACK) + 1)
    return norm_at if norm_at >= 0 and not HEAVY.search(roles, opened, norm_at) else opened


@lru_cache(maxsize=1024)
def _like_cut(segment: str, closing: str, opening: str) -> int:
    """The place in a segment of another kind whose surroundings are most like those of the known cut."""
    ending = closing[::-1]

    def likeness(at: int) -> tuple[int, int]:
        return common_prefix(segment[at - 1 :: -1], ending) + common_prefix(segment[at:], opening), at

    fitting = [at for at in range(1, len(segment)) if segment[at - 1] == ending[0] or segment[at] == opening[:1]]
    return max(fitting, key=likeness, default=max(len(segment) - len(opening), 1))


def _reach(outside: str, parts: list[str]) -> int:
    """How many kernels beyond the outermost anchor belong to its layer. `parts` are that stretch of other layers."""
    part = max(parts, key=lambda part: (common_prefix(outside, part), -len(part)))
    matched = common_prefix(outside, part)
    if matched in (len(part), len(outside)):
        return matched
    blocks = SequenceMatcher(None, outside[: len(part) + 4 * SLACK], part, autojunk=False).get_matching_blocks()
    return max((block.a + block.size for block in blocks if block.size >= SLACK), default=matched)
