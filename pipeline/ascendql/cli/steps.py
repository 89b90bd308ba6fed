"""`ascendql steps`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_rows
from ascendql.cli.query import run_statements
from ascendql.errors import AscendqlError
from ascendql.units import UNKNOWN, as_number, as_percent, millis

_LOOKUP_COLUMNS = ("capture_id", "device_id", "model_id", "index_id", "iter_ids", "ticks")
_LISTED_STEPS = 40
_LARGEST_ID = 2**63 - 1


def steps(
    out: Out,
    model_id: Annotated[
        int | None, typer.Option(min=-1, max=_LARGEST_ID, help="Look up this model; 4294967295 is op-by-op work.")
    ] = None,
    iteration_id: Annotated[
        int | None, typer.Option(min=-1, max=_LARGEST_ID, help="The iteration of that model, from 1.")
    ] = None,
    global_iteration: Annotated[
        int | None, typer.Option(min=-1, max=_LARGEST_ID, help="Look up an iter_id, which counts over all models.")
    ] = None,
    iterations: Annotated[bool, typer.Option("--iterations", help="List the models' iterations, not steps.")] = False,
    kinds: Annotated[bool, typer.Option("--kinds", help="Only the summary by kind of step, in any format.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """List the steps, or look up an iteration by model and number or by its global number.

    The table begins with each kind of step: its count, median tokens, p50 and p99, the median gap before it, and the
    share of its kernels that a graph replayed. CSV and JSON have every step, or with --kinds that summary.

    A lookup gives the vendor's pair [lo, hi], for the iterations with lo < iter_id <= hi, and the device ticks from
    the end of lo to the end of hi. The first iteration therefore has no ticks.

    \b
    Example:
      ascendql steps out --model-id 1 --iteration-id 2 --format json
    """
    from ascendql.answers.steps import look_up_step
    from ascendql.result.connection import connect

    if (model_id is None) != (iteration_id is None):
        raise AscendqlError(f"--model-id and --iteration-id go together. `ascendql steps {out} --iterations` has both.")
    if sum((model_id is not None, global_iteration is not None, iterations, kinds)) > 1:
        raise AscendqlError(
            "choose one of --model-id with --iteration-id, --global-iteration, --iterations and --kinds."
        )
    is_lookup = model_id is not None or global_iteration is not None
    if kinds or (form is Format.table and not iterations and not is_lookup):
        _print_kinds(out, form)
        if not kinds:
            _print_steps(out)
        return
    if not is_lookup:
        with connect(out) as connection:
            table = "iterations" if iterations else "steps"
            run_statements(connection, f"FROM {table} ORDER BY capture_id, device_id, end_ns", form)
        return
    answers = look_up_step(out, model_id, iteration_id, global_iteration)
    print_rows(_LOOKUP_COLUMNS, ([answer[name] for name in _LOOKUP_COLUMNS] for answer in answers), form)


def _print_kinds(out: Path, form: Format) -> None:
    from ascendql.answers.steps import KIND_COLUMNS, step_kinds

    kinds = step_kinds(out)
    if form is not Format.table:
        print_rows(KIND_COLUMNS, ([row[column] for column in KIND_COLUMNS] for row in kinds), form)
        return
    jobs = ["job_id"] if len({row["job_id"] for row in kinds}) > 1 else []
    rows = (
        [
            *(row[column] for column in jobs),
            row["kind"] or UNKNOWN,
            as_number(row["count"]),
            as_number(row["tokens"]),
            *(millis(row[column]) for column in ("p50_ns", "p99_ns", "gap_ns")),
            as_percent(row["replayed_share"]),
        ]
        for row in kinds
    )
    print_rows([*jobs, "kind", "steps", "tokens", "p50 ms", "p99 ms", "gap ms", "replayed"], rows, form)


def _print_steps(out: Path) -> None:
    from ascendql.answers.steps import first_steps

    steps, count = first_steps(out, _LISTED_STEPS)
    rows = (
        [
            *(UNKNOWN if row[key] is None else row[key] for key in ("rank", "device_id", "step_id", "source", "kind")),
            as_number(row["tokens"]),
            row["start_ns"],
            millis(row["duration_ns"]),
            as_percent(row["replayed_share"]),
        ]
        for row in steps
    )
    print()
    print_rows(["rank", "device", "step", "source", "kind", "tokens", "start_ns", "ms", "replayed"], rows, Format.table)
    if count > len(steps):
        print(f"These are the first {len(steps)} of {count:,}; --format csv prints all.", file=sys.stderr)
