"""Runs the programs of all ranks side by side. A call ends when its last rank has come and the data has moved."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ascendql.demo.llm.program import Program, Work
from ascendql.demo.units import US, Span

_LAUNCH, _LATENCY, _BETWEEN_STEPS, _JITTER = 70 * US, 6 * US, 400 * US, 0.01


class Run(NamedTuple):
    work: Work
    step: int
    launch: int
    start: int
    end: int
    wait: int


@dataclass
class Timeline:
    runs: list[Run] = field(default_factory=list)
    steps: list[Span] = field(default_factory=list)
    """On the host."""


def simulate(programs: list[Program], seed: int) -> list[Timeline]:
    arrivals: dict[tuple[str, int], list[int]] = defaultdict(list)
    timelines = [Timeline() for _ in programs]
    running = [_run(program, timeline, arrivals, seed) for program, timeline in zip(programs, timelines, strict=True)]
    while running:
        running = [rank for rank in running if next(rank, False)]
    return timelines


def _run(program: Program, timeline: Timeline, arrivals: dict[tuple[str, int], list[int]], seed: int) -> Iterator[bool]:
    """Yields while the rank waits for another to get as far."""
    noise, calls = random.Random(f"{seed}/{program.rank}"), Counter[str]()
    host = device = 0
    for number, step in enumerate(program.steps, 1):
        began, in_graph = host, False
        host += _BETWEEN_STEPS
        for work in step.work:
            # One call launches all the kernels of a graph.
            host += 0 if in_graph and work.is_replayed else _LAUNCH
            in_graph = work.is_replayed
            ready = start = max(device + US, host + _LATENCY)
            duration = work.duration_ns
            if work.group:
                calls[work.group] += 1
                arrived = arrivals[work.group, calls[work.group]]
                arrived.append(start)
                while len(arrived) < len(program.groups[work.group][1]):
                    yield True
                ready = max(arrived)
            else:
                duration = round(duration * noise.uniform(1 - _JITTER, 1 + _JITTER))
            device = ready + duration
            timeline.runs.append(Run(work, number, host, start, device, ready - start))
        host = device + _LATENCY
        timeline.steps.append((began, host))
