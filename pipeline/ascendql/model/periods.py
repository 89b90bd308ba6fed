"""Finds the passes of a step: runs of an anchor, which is a kernel that comes once in every layer.

Attention is the anchor where its name is known. Elsewhere, any pair of neighbouring heavy kernels that recurs
regularly is. The kernels from one anchor to the next are a segment: the end of one layer and the start of the next.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ascendql.model.edges import layer_edges
from ascendql.model.sequence import EXPERTS, HEAVY, MAYBE_HEAVY, Pass, Sequence, count_heavy, places, shared

# Anchors that are further apart are in different passes. This bounds the work per anchor.
LONGEST_LAYER = 4000
# Without a name to go by, a repetition needs this many heavy kernels, kernels in all and runs to be taken for layers.
FEWEST_HEAVY, FEWEST_KERNELS, FEWEST_LAYERS = 2, 4, 3
# Where not even cube kernels can be told from others, the optimizer's short loops would pass for layers.
FEWEST_BLIND = 8
# So many more small kernels than its neighbour has make a segment the border between two passes.
BORDER_KERNELS = 4


def find_passes(kernels: Sequence) -> list[Pass]:
    finder = _Finder(kernels)
    # Backward first: its layers take in the forward kernels that are computed again.
    for letter in "aA":
        for run in finder.runs(finder.attention(letter), letter):
            if len(run) > 1:
                finder.add(run, is_backward=letter == "a", is_named=True)
    for anchors in finder.recurring_pairs():
        for run in finder.runs(anchors, None):
            if finder.is_periodic(run):
                finder.add(run, finder.looks_backward(run), is_named=False)
    return sorted(finder.passes)


class _Finder:
    def __init__(self, kernels: Sequence) -> None:
        self.kernels = kernels
        self.passes: list[Pass] = []
        self.taken = bytearray(len(kernels.roles))
        self.has_embedding = "E" in kernels.roles
        self.fewest_heavy = FEWEST_BLIND if MAYBE_HEAVY in kernels.roles else FEWEST_HEAVY
        # By the number of layers: where a forward pass of that depth ends, and the heavy kernels of its layers.
        self.forward_passes: dict[int, tuple[int, int]] = {}

    def attention(self, letter: str) -> list[int]:
        """One kernel a layer. Chunks, rings and mixed batches run several, with hardly a matmul between them."""
        found = [at for at in places(letter, self.kernels.roles) if not self.taken[at]]
        between = [count_heavy(self.kernels.roles[start + 1 : end]) for start, end in pairwise(found)]
        return found[:1] + [
            found[n + 1]
            for n, count in enumerate(between)
            if count > 2 or (count == 2 and not self._is_short_among(between, n))
        ]

    @staticmethod
    def _is_short_among(between: list[int], n: int) -> bool:
        return min(between[max(n - 1, 0) : n] + between[n + 1 : n + 2], default=0) > 2 * between[n]

    def recurring_pairs(self) -> Iterator[list[int]]:
        """The places of each pair of neighbouring heavy kernels that no pass has taken, the most frequent first."""
        heavy: list[int] = []
        pairs = defaultdict(list)
        for stretch in re.finditer(b"\0+", bytes(self.taken)):
            found = places(HEAVY, self.kernels.roles, *stretch.span())
            for number, pair in enumerate(pairwise([self.kernels.symbols[at] for at in found]), len(heavy)):
                pairs[pair].append(number)
            heavy += found
        for numbers in sorted(pairs.values(), key=len, reverse=True):
            free = [n for n in numbers if not self.taken[heavy[n]]]
            close = sum(b - a < self.fewest_heavy or heavy[b] - heavy[a] < FEWEST_KERNELS for a, b in pairwise(free))
            if len(free) >= FEWEST_LAYERS and close <= len(free) // 10:
                yield [heavy[n] for n in free]

    def runs(self, anchors: list[int], letter: str | None) -> Iterator[list[int]]:
        """The anchors, split at the borders between passes."""
        borders = self._marked_borders(anchors, letter)
        if not (letter == "A" and self.has_embedding):
            borders |= self._long_segments(anchors, letter, borders)
        for start, end in pairwise([-1, *sorted(borders), len(anchors) - 1]):
            yield anchors[start + 1 : end + 1]

    def _marked_borders(self, anchors: list[int], letter: str | None) -> set[int]:
        """The segments that hold something that no layer does."""
        roles, calls, segments = self.kernels.roles, self.kernels.calls, list(pairwise(anchors))
        never = re.compile("[EeO]")
        borders = {
            n
            for n, (start, end) in enumerate(segments)
            if end - start > LONGEST_LAYER or self.taken.find(1, start, end) >= 0 or never.search(roles, start, end)
        }
        rest = [(n, *segment) for n, segment in enumerate(segments) if n not in borders]
        # A router's arg-max and ring attention's sends come in every layer, and then mark nothing.
        for pattern, text in ((re.compile("[LlS]"), roles), (re.compile("p"), calls)):
            marked = {n for n, start, end in rest if pattern.search(text, start + 1, end + 1)}
            if 2 * len(marked) <= len(segments):
                borders |= marked
        if letter == "a":
            # A few forward layers between two backward ones are computed again. Many are the next micro-batch.
            forwards = {n: roles.count("A", start, end) for n, start, end in rest}
            depth = max(part.count("A") for part in roles.split("a"))
            borders |= {n for n, count in forwards.items() if count > max(1, depth // 2)}
        return borders

    def _long_segments(self, anchors: list[int], letter: str | None, known: set[int]) -> set[int]:
        """The segments that hold a whole layer and more: the head of one pass, or the preparations for the next."""
        types, roles, segments = self.kernels.types, self.kernels.roles, list(pairwise(anchors))
        bodies = ["" if n in known else types[start:end] for n, (start, end) in enumerate(segments)]
        ends = [(types[start], types[end]) for start, end in segments]
        borders: set[int] = set()
        for n, body in enumerate(bodies):
            if not body or body in bodies[max(n - 1, 0) : n] or body in bodies[n + 1 : n + 2]:
                continue
            before = takewhile(lambda m: bodies[m] and m not in borders, range(n - 1, max(n - 9, -1), -1))
            near = [*before, *takewhile(bodies.__getitem__, range(n + 1, min(n + 9, len(bodies))))]
            if not near:
                continue
            # Where kinds of attention take turns, a segment is compared with one between the same kinds.
            like = next((m for m in near if ends[m] == ends[n]), near[0])
            own, other = roles[slice(*segments[n])], roles[slice(*segments[like])]
            extra = len(own) - len(other)
            if extra < 1 or 4 * shared(body, bodies[like]) < 3 * len(other):
                continue
            if len(EXPERTS.findall(own)) > len(EXPERTS.findall(other)) or (letter == "a" and "A" in own):
                continue
            alternates = body in bodies[max(n - 2, 0) : n] + bodies[n + 1 : n + 3]
            if count_heavy(own) > count_heavy(other):
                is_border = letter is not None or not alternates
            else:
                # Gradients are scaled and checked bucket by bucket, in the middle of a backward pass.
                is_border = extra >= BORDER_KERNELS and letter != "a" and not alternates
            if is_border:
                borders.add(n)
        return borders

    def is_periodic(self, run: list[int]) -> bool:
        """Whether the segments of a run without names are layers: alike, of some variety, and no convolutions."""
        kernels = self.kernels
        if len(run) < FEWEST_LAYERS or "C" in kernels.roles[run[0] : run[-1]].upper():
            return False
        bodies = [kernels.symbols[start:end] for start, end in pairwise(run)]
        counts = Counter(kernels.types[start:end] for start, end in pairwise(run))
        recurring = sum(count for count in counts.values() if count > 1)
        alike = sum(5 * shared(a, b) >= 2 * max(len(a), len(b)) for a, b in pairwise(bodies))
        return 2 * recurring >= len(bodies) and 2 * alike >= len(bodies) - 1 and len(set(bodies[-1])) >= FEWEST_KERNELS

    def looks_backward(self, run: list[int]) -> bool:
        """Without names: as deep as an earlier forward pass, with a second matmul for each of its matmuls."""
        if "b" in self.kernels.hints[run[-2] : run[-1]]:
            return True
        end, heavy = self.forward_passes.get(len(run), (run[-1], 0))
        return end <= run[0] and 2 * count_heavy(self.kernels.roles[run[0] : run[-1]]) >= 3 * heavy

    def add(self, run: list[int], is_backward: bool, is_named: bool) -> None:
        if self.taken[run[0]]:
            run = run[1:]
        if len(run) < 2:
            return
        reach = 2 * max(end - start for start, end in pairwise(run))
        start, end = max(run[0] - reach, 0), min(run[-1] + reach, len(self.taken))
        start = max(start, self.taken.rfind(1, start, run[0]) + 1, self.kernels.calls.rfind("p", start, run[0] + 1))
        stops = (self.taken.find(1, run[-1], end), self.kernels.calls.find("p", run[-1] + 1, end))
        end = min((stop for stop in stops if stop >= 0), default=end)
        found = Pass(layer_edges(self.kernels, run, start, end, is_backward, is_named), is_backward)
        self.passes.append(found)
        self.taken[found.start : found.end] = b"\1" * (found.end - found.start)
        if not is_backward:
            self.forward_passes.setdefault(len(run), (found.end, count_heavy(self.kernels.roles[run[0] : run[-1]])))
