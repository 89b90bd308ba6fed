"""`ascendql steps`."""

from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_rows
from ascendql.cli.query import run_statements
from ascendql.errors import AscendqlError

_LOOKUP_COLUMNS = ("capture_id", "device_id", "model_id", "index_id", "iter_ids", "ticks")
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
    form: FormatOption = Format.table,
) -> None:
    """List the steps, or look up an iteration by model and number or by its global number.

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
    if sum((model_id is not None, global_iteration is not None, iterations)) > 1:
        raise AscendqlError("choose one of --model-id with --iteration-id, --global-iteration and --iterations.")
    if model_id is None and global_iteration is None:
        with connect(out) as connection:
            table = "iterations" if iterations else "steps"
            run_statements(connection, f"FROM {table} ORDER BY capture_id, device_id, end_ns", form)
        return
    answers = look_up_step(out, model_id, iteration_id, global_iteration)
    print_rows(_LOOKUP_COLUMNS, ([answer[name] for name in _LOOKUP_COLUMNS] for answer in answers), form)
