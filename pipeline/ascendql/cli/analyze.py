"""`ascendql analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from ascendql.cli.arguments import (
    BenchmarkOption,
    InputOption,
    Language,
    LanguageOption,
    MemoryOption,
    SetOption,
    StagesOption,
)
from ascendql.cli.exits import EXIT_PARTLY_WRITTEN
from ascendql.cli.printing import print_error
from ascendql.cli.watcher import watching
from ascendql.options import DEFAULT_OUTPUTS, DEFAULT_TRACE_MAX_SIZE, OUTPUTS


def analyze(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Captures, or folders with captures below.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="OUT", help="The result folder.")] = Path("out"),
    emit: Annotated[
        str, typer.Option(metavar="LIST", help=f"Any of {', '.join(OUTPUTS)}. Parquet is always written.")
    ] = ",".join(DEFAULT_OUTPUTS),
    model_id: Annotated[int | None, typer.Option(help="Cut trace/, csv/ and msprof-json/ to this model.")] = None,
    iteration_id: Annotated[int | None, typer.Option(help="The first iteration of that model.")] = None,
    iteration_count: Annotated[int, typer.Option(help="How many iterations.")] = 1,
    step_marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Host ranges of this name are the steps.")
    ] = None,
    benchmark: BenchmarkOption = None,
    lang: LanguageOption = Language.en,
    aicpu_match: Annotated[
        str, typer.Option(metavar="one-to-one|shared", help="Whether one task can name several AI CPU records.")
    ] = "one-to-one",
    memory_limit: MemoryOption = None,
    threads: Annotated[
        int | None, typer.Option(help="Threads per capture. Default: all cores, as far as memory allows.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Captures at once; they share cores and memory. Default: as many as fit."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, over a shared file system.")
    ] = None,
    trace_max_size: Annotated[
        str, typer.Option(metavar="SIZE", help="A larger JSON trace is split by time.")
    ] = DEFAULT_TRACE_MAX_SIZE,
    stages: StagesOption = None,
    input: InputOption = "auto",
    force: Annotated[bool, typer.Option("--force", help="Analyse again even what has not changed.")] = False,
    overrides: SetOption = None,
) -> None:
    """Analyse captures into tables, a trace, the vendor's CSVs and a report.

    \b
    Example:
      ascendql analyze run7/PROF_000001_20260709185547342_ABCDEFGH -o out
    """
    from ascendql.analysis import analyze as run
    from ascendql.cli.closing import print_closing

    with watching() as watcher:
        result = run(
            paths,
            out,
            emit=emit,
            model_id=model_id,
            iteration_id=iteration_id,
            iteration_count=iteration_count,
            step_marker=step_marker,
            benchmark=benchmark,
            lang=lang.value,
            aicpu_match=aicpu_match,
            memory_limit=memory_limit,
            threads=threads,
            jobs=jobs,
            scheduler=scheduler,
            trace_max_size=trace_max_size,
            stages=stages,
            set=overrides or (),
            input=input,
            force=force,
            watcher=watcher,
        )
    print_closing(result, lang.value)
    for error in result.errors:
        print_error(error)
    if result.errors:
        raise typer.Exit(EXIT_PARTLY_WRITTEN)
