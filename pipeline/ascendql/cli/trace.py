"""`ascendql trace`."""

from pathlib import Path
from typing import Annotated

import typer

from ascendql.cli.arguments import Out
from ascendql.cli.printing import print_text

_TIME = "such as 120ms or 1.5s into the trace (a bare number is in µs), or ns since the epoch as in the tables."


def trace(
    out: Out,
    file: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="FILE", help="The trace to write: JSON, or binary if it is *.pftrace."),
    ],
    step: Annotated[int | None, typer.Option(help="Only this step.")] = None,
    rank: Annotated[list[int] | None, typer.Option(help="Only this rank; may be repeated.")] = None,
    capture: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only captures whose id starts so; may be repeated.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="T", help=f"Where to start: {_TIME}")] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="T", help="Where to end.")] = None,
) -> None:
    """Write a cut of the trace, or several ranks on one corrected clock.

    \b
    Example:
      ascendql trace out -o step2.json --step 2 --rank 0 --rank 3
    """
    from ascendql.emit.trace_cut import Cut, write_trace_cut

    events = write_trace_cut(out, file, Cut(step, tuple(rank or ()), tuple(capture or ()), start, end))
    print_text(f"{events:,} events written to {file}. Open it in https://ui.perfetto.dev")
