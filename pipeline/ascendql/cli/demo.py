"""`ascendql demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ascendql.cli.printing import print_command
from ascendql.errors import AscendqlError


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder for the capture.")],
    tasks: Annotated[int | None, typer.Option(help="About how many tasks each device runs.")] = None,
    ranks: Annotated[int, typer.Option(help="More than one writes a job: a capture per rank.")] = 1,
    slow_rank: Annotated[int | None, typer.Option(help="The rank of the job whose kernels are slower.")] = None,
    scenario: Annotated[
        str, typer.Option(help="train, llm, moe, graph, mixed, level0, two-devices or bench.")
    ] = "train",
    form: Annotated[
        str, typer.Option(help="A PROF_* folder: sqlite or raw. PyTorch: unified, text or raw-pytorch.")
    ] = "sqlite",
    seed: int = 1,
    true_meetings: Annotated[
        bool, typer.Option("--true-meetings", help="Calls wait only for their own ranks. Each --*-scale implies it.")
    ] = False,
    op_scale: Annotated[
        list[str] | None, typer.Option(metavar="TYPE=X", help="Kernels of this type take X times as long.")
    ] = None,
    rank_scale: Annotated[
        list[str] | None, typer.Option(metavar="RANK=X", help="This rank's kernels take X times as long.")
    ] = None,
    link_scale: Annotated[
        list[str] | None, typer.Option(metavar="LINK=X", help="A byte takes X times as long on HCCS or ROCE.")
    ] = None,
    host_scale: Annotated[float | None, typer.Option(metavar="X", help="The hosts take X times as long.")] = None,
    message_scale: Annotated[float | None, typer.Option(metavar="X", help="Messages are X times as large.")] = None,
) -> None:
    """Write a synthetic capture, to try ascendql without an NPU.

    \b
    Example:
      ascendql demo job --ranks 8 --slow-rank 3
    """
    from ascendql.demo import generate, generate_job

    scales = {
        "op_scale": _scales("--op-scale", op_scale, str),
        "rank_scale": _scales("--rank-scale", rank_scale, int),
        "link_scale": _scales("--link-scale", link_scale, str),
        "host_scale": host_scale,
        "message_scale": message_scale,
    }
    options: dict[str, Any] = {name: scale for name, scale in scales.items() if scale is not None}
    options.update(true_meetings=true_meetings or bool(options), seed=seed, tasks=tasks, slow_rank=slow_rank, form=form)
    try:
        if ranks == 1:
            paths = [generate(folder, scenario, **options)]
        else:
            paths = generate_job(folder, scenario, ranks=ranks, **options)
    except ValueError as error:
        raise AscendqlError(str(error)) from None
    print(*paths, sep="\n")
    print_command(f"ascendql analyze {shlex.quote(str(folder))} -o out", "Next: ", sys.stderr)


def _scales(flag: str, settings: list[str] | None, key: type[str] | type[int]) -> dict[str | int, float] | None:
    if not settings:
        return None
    try:
        return {key(name): float(scale) for name, scale in (setting.split("=") for setting in settings)}
    except ValueError:
        example = "a rank and a factor, such as 1=0.5" if key is int else "a name and a factor, such as NAME=0.5"
        raise AscendqlError(f"{flag} takes {example}, not {' '.join(settings)}") from None
