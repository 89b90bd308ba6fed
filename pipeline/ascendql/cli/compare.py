"""`ascendql compare`."""

import sys
from pathlib import Path
from typing import Annotated, TextIO

import typer

from ascendql.cli.arguments import Choice, Format, limit_option
from ascendql.cli.exits import EXIT_GATE_NOT_PASSED
from ascendql.cli.lines import WIDTH, harmless, width_of, write
from ascendql.cli.printing import print_error, print_text, print_warning
from ascendql.cli.watcher import watching
from ascendql.errors import AscendqlError


class Metric(Choice):
    computing = "computing"
    step = "step"


class Form(Choice):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


def compare(
    base: Annotated[Path, typer.Argument(metavar="BASE", help="The run before the change: a result or a capture.")],
    new: Annotated[
        Path | None, typer.Argument(metavar="[NEW]", help="The run after it. Without it, two ranks of BASE.")
    ] = None,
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
    limit: Annotated[int, limit_option("Rows per table of ranks or kernels; CSV and JSON have all.")] = 10,
    step_marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="As in analyze, for a side that is a capture.")
    ] = None,
    form: Annotated[Form, typer.Option("--format", help="markdown is for a pull request.")] = Form.table,
    base_rank: Annotated[int | None, typer.Option(help="Compare --rank with this rank of BASE.")] = None,
) -> None:
    """Show what changed between two runs, or two ranks, per step, largest cause first.

    \b
    Example:
      ascendql compare before after --fail-over 5%
      ascendql compare out --rank 5 --base-rank 4
    """
    from ascendql.answers.compare import Comparison, require_pairs
    from ascendql.answers.gate import INCONCLUSIVE, PASSED, Verdict, judge, parse_metrics, parse_percent
    from ascendql.cli.comparison import print_comparison
    from ascendql.cli.markdown import print_markdown
    from ascendql.comparison import compare as run

    if base_rank is not None and rank is None:
        raise AscendqlError("--base-rank needs --rank, the rank to compare with it.")
    if new is None and base_rank is None:
        raise AscendqlError("name a second run, or two ranks of this one: --rank 5 --base-rank 4.")
    percent = None if fail_over is None else parse_percent(fail_over)
    metrics = parse_metrics(metric or Metric.computing)
    try:
        with watching() as watcher:
            comparison = run(base, new or base, rank, step_marker, watcher, base_rank)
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
    if form == Form.markdown:
        print_markdown(comparison, metrics, None if percent is None else verdict, limit)
    else:
        print_comparison(comparison, ",".join(metrics), percent, limit, Format(form))
    if percent is not None:
        _print_gate(verdict.status, verdict.reason, sys.stdout if form == Form.table else sys.stderr)
        raise typer.Exit(0 if verdict.status == PASSED else EXIT_GATE_NOT_PASSED)


def _print_gate(status: str, reason: str, stream: TextIO) -> None:
    """Scripts read the verdict from the last line, so a reason that does not fit there comes before it."""
    reason = harmless(reason)
    first, stop, _ = reason.partition(". ")
    lines = (f"gate {status}: {text}" for text in (reason, first + stop.strip(), "see above."))
    line = next(line for line in lines if width_of(line) <= WIDTH)
    sys.stdout.flush()
    if not line.endswith(reason):
        print_text(reason, stream)
    write([line], stream)
