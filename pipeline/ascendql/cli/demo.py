"""`ascendql demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ascendql.errors import AscendqlError


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the capture.")],
    tasks: Annotated[int | None, typer.Option(help="About how many tasks each device runs.")] = None,
    ranks: Annotated[int, typer.Option(help="More than one writes a job: a capture per rank.")] = 1,
    slow_rank: Annotated[int | None, typer.Option(help="The rank of the job whose kernels are slower.")] = None,
    scenario: Annotated[str, typer.Option(help="train, graph, mixed, level0, two-devices or bench.")] = "train",
    form: Annotated[str, typer.Option(help="sqlite (a PROF_* folder), unified or text (PyTorch).")] = "sqlite",
    seed: int = 1,
) -> None:
    """Write a synthetic capture, to try ascendql without an NPU.

    \b
    Example:
      ascendql demo job --ranks 8 --slow-rank 3
    """
    from ascendql.demo import generate, generate_job

    try:
        if ranks == 1:
            paths = [generate(folder, scenario, seed=seed, tasks=tasks, slow_rank=slow_rank, form=form)]
        else:
            paths = generate_job(
                folder, scenario=scenario, ranks=ranks, seed=seed, tasks=tasks, slow_rank=slow_rank, form=form
            )
    except ValueError as error:
        raise AscendqlError(str(error)) from None
    print(*paths, sep="\n")
    print(f"Next: ascendql analyze {shlex.quote(str(folder))} -o out", file=sys.stderr)
