"""`ascendql compare`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption
from ascendql.cli.exits import EXIT_GATE_NOT_PASSED
from ascendql.cli.printing import harmless, print_error, print_warning
from ascendql.cli.watcher import watching
from ascendql.compat import StrEnum
from ascendql.errors import AscendqlError


class Metric(StrEnum):
    computing = "computing"
    step = "step"


def compare(
    base: Annotated[Path, typer.Argument(metavar="BASE", help="The run before the change: a result or a capture.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The run after it.")],
    fail_over: Annotated[
        str | None,
        typer.Option(metavar="5%", help="Exit with 1 if a device's metric grew by more, or cannot be judged."),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="computing|step|both", help="The time per step that --fail-over judges. Default: computing."
        ),
    ] = None,
    rank: Annotated[int | None, typer.Option(help="Only this rank of both sides.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="Rows per table of kernels; CSV and JSON have all.")
    ] = 10,
    step_marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="As in analyze, for a side that is a capture.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Show what changed between two runs, per step, largest cause first.

    \b
    Example:
      ascendql compare before after --fail-over 5%
    """
    from ascendql.answers.compare import Comparison, require_pairs
    from ascendql.answers.gate import INCONCLUSIVE, PASSED, Verdict, judge, parse_metrics, parse_percent
    from ascendql.cli.comparison import print_comparison
    from ascendql.comparison import compare as run

    percent = None if fail_over is None else parse_percent(fail_over)
    metrics = parse_metrics(metric or Metric.computing)
    try:
        with watching() as watcher:
            comparison = run(base, new, rank, step_marker, watcher)
        require_pairs(comparison)
    except (AscendqlError, OSError) as error:
        if percent is None:
            raise
        print_error(str(error))
        comparison, verdict = Comparison([], [], []), Verdict(INCONCLUSIVE, "a side is empty or unreadable.")
    else:
        verdict = judge(comparison, metrics, percent or 0)
    for warning in (*comparison.warnings, *comparison.gaps):
        print_warning(warning)
    print_comparison(comparison, ",".join(metrics), percent, limit, form)
    if percent is not None:
        line = harmless(f"gate {verdict.status}: {verdict.reason}")
        print(line, file=sys.stdout if form is Format.table else sys.stderr)
        raise typer.Exit(0 if verdict.status == PASSED else EXIT_GATE_NOT_PASSED)
