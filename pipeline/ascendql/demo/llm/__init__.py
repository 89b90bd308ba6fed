"""Language models: pipeline-parallel training and serving with experts. The whole job is simulated at once."""

from __future__ import annotations

from pathlib import Path

from ascendql.demo.llm.export import write_capture
from ascendql.demo.llm.serving import serve
from ascendql.demo.llm.timeline import simulate
from ascendql.demo.llm.training import train

MODEL_SCENARIOS = {"llm": train, "moe": serve}
DEFAULT_RANKS = 4


def write_ranks(
    folders: dict[int, Path], scenario: str, ranks: int, seed: int, tasks: int | None, slow_rank: int | None
) -> list[Path]:
    """Write these ranks of the job as PyTorch text exports, each with its truth.json."""
    if ranks < 2 or (scenario == "llm" and ranks % 2):
        raise ValueError("the scenario moe needs at least 2 ranks, and llm an even number for its two stages")
    for rank in (*folders, slow_rank or 0):
        if not 0 <= rank < ranks:
            raise ValueError(f"there is no rank {rank}: the job has ranks 0 to {ranks - 1}")
    programs = [MODEL_SCENARIOS[scenario](rank, ranks, tasks, rank == slow_rank) for rank in range(ranks)]
    timelines = simulate(programs, seed)
    return [write_capture(folder, scenario, programs[rank], timelines[rank]) for rank, folder in folders.items()]
