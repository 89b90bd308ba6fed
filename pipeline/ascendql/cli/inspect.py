"""`ascendql inspect`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ascendql.cli.arguments import (
    Format,
    FormatOption,
    InputOption,
    MemoryOption,
    SetOption,
    StagesOption,
    StepMarkerOption,
    VerticalOption,
)
from ascendql.cli.exits import EXIT_PARTLY_WRITTEN
from ascendql.cli.printing import print_error
from ascendql.cli.query import run_statements
from ascendql.cli.watcher import watching
from ascendql.options import INPUTS, Options, Resources, parse_size, require_choice


def inspect(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A capture, or a folder with captures below.")],
    stage: Annotated[str, typer.Argument(metavar="STAGE", help="Any name from `ascendql stages --all`.")],
    sql: Annotated[
        str | None, typer.Argument(metavar="[SQL]", help="A query over any stages and macros; - reads standard input.")
    ] = None,
    overrides: SetOption = None,
    folder: StagesOption = None,
    step_marker: StepMarkerOption = None,
    model_id: Annotated[int | None, typer.Option(help="As in analyze.")] = None,
    iteration_id: Annotated[int | None, typer.Option(help="As in analyze.")] = None,
    input: InputOption = "auto",
    memory_limit: MemoryOption = None,
    form: FormatOption = Format.table,
    vertical: VerticalOption = None,
) -> None:
    """Show the rows of any stage for a capture, private stages too, or query them. No result is written.

    \b
    Example:
      ascendql inspect capture rec_tasks "SELECT count(*) FROM rec_tasks"
    """
    from contextlib import ExitStack

    from ascendql.inspection import all_rows_query, open_stages
    from ascendql.library import load_graph
    from ascendql.thresholds import parse_overrides

    require_choice("--input", input, INPUTS)
    options = Options(
        model_id=model_id,
        iteration_id=iteration_id,
        step_marker=step_marker,
        stages=folder and folder.absolute(),
        overrides=parse_overrides(overrides or ()),
    )
    resources = Resources(None if memory_limit is None else parse_size("--memory-limit", memory_limit))
    graph = load_graph(options.stages)
    stage = graph.stage_called(stage)
    all_rows = all_rows_query(graph, stage)
    query = sys.stdin.read() if sql == "-" else sql or all_rows
    with ExitStack() as stack:
        with watching() as watcher:
            opened = open_stages(path, f"{stage} {query}", options, resources, watcher, input == "raw")
            connection, errors = stack.enter_context(opened)
        run_statements(connection, query, form, vertical)
    for error in errors:
        print_error(error)
    if errors:
        raise typer.Exit(EXIT_PARTLY_WRITTEN)
