"""`ascendql steps`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Format, FormatOption, Out, limit_option, selecting
from ascendql.cli.printing import print_note, print_rows, print_table, print_text
from ascendql.cli.query import run_statements
from ascendql.errors import AscendqlError
from ascendql.units import UNKNOWN, as_count, as_number, as_percent, millis, scaled

_LOOKUP_COLUMNS = ("capture_id", "device_id", "model_id", "index_id", "iter_ids", "ticks")
_ITERATION_COLUMNS = "rank, device_id, model_id, index_id, iter_id, step_id, (duration_ns / 1e6)::DECIMAL(38, 3) AS ms"
_PARTS = {
    "total": "e2e_ns",
    "computing": "computing_ns",
    "uncovered": "uncovered_ns",
    "wait": "wait_ns",
    "transmit": "transmit_ns",
    "free": "free_ns",
}
_LARGEST_ID = 2**63 - 1


@selecting(steps=False)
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
    selection: Selection = EVERYTHING,
    limit: Annotated[int, limit_option("Steps in a table; CSV and JSON have all.")] = 40,
) -> None:
    """Show where each step's time went, or look up an iteration of a model.

    The table begins with each kind of step: its count, median tokens, p50 and p99, the median gap before it, and the
    share of its kernels that a graph replayed. Then each step has its parts: computing, uncovered communication (wait
    and transmit) and free time. CSV and JSON have the table steps, with its instants, or with --kinds that summary.

    A lookup gives the vendor's pair [lo, hi], for the iterations with lo < iter_id <= hi, and the device ticks from
    the end of lo to the end of hi. The first iteration therefore has no ticks.

    \b
    Example:
      ascendql steps out --model-id 1 --iteration-id 2 --format json
    """
    from ascendql.answers.roster import Roster, condition
    from ascendql.answers.steps import look_up_step
    from ascendql.result.connection import open_views
    from ascendql.result.manifest import read_manifest

    if (model_id is None) != (iteration_id is None):
        raise AscendqlError(f"--model-id and --iteration-id go together. `ascendql steps {out} --iterations` has both.")
    if sum((model_id is not None, global_iteration is not None, iterations, kinds)) > 1:
        raise AscendqlError(
            "choose one of --model-id with --iteration-id, --global-iteration, --iterations and --kinds."
        )
    is_lookup = model_id is not None or global_iteration is not None
    read_manifest(out)
    with open_views(out, ("devices", "steps", "iterations")) as connection:
        roster = Roster.read(connection)
        roster.require(selection)
        if iterations or not (is_lookup or kinds or form is Format.table):
            columns = _ITERATION_COLUMNS if form is Format.table else "*"
            rows = f"{'iterations' if iterations else 'steps'} WHERE {condition(selection)}"
            run_statements(connection, f"SELECT {columns} FROM {rows} ORDER BY capture_id, device_id, end_ns", form)
            return
    if not is_lookup:
        _print_kinds(out, selection, form)
        if not kinds:
            _print_steps(out, selection, limit)
        return
    answers = look_up_step(out, model_id, iteration_id, global_iteration)
    answers = [row for row in answers if roster.selects(selection, (row["capture_id"], row["device_id"]))]
    if form is Format.table:
        shown = _LOOKUP_COLUMNS[2:]
        names = (roster.names([(row["capture_id"], row["device_id"])]) for row in answers)
        print_table([*shown, "on"], ([*map(row.get, shown), name] for row, name in zip(answers, names, strict=True)))
    else:
        print_rows(_LOOKUP_COLUMNS, ([answer[name] for name in _LOOKUP_COLUMNS] for answer in answers), form)


def _print_kinds(out: Path, selection: Selection, form: Format) -> None:
    from ascendql.answers.steps import KIND_COLUMNS, step_kinds

    kinds = step_kinds(out, selection)
    if form is not Format.table:
        print_rows(KIND_COLUMNS, ([row[column] for column in KIND_COLUMNS] for row in kinds), form)
        return
    rows = (
        [
            row["kind"] or UNKNOWN,
            as_number(row["count"]),
            as_number(row["tokens"]),
            *(millis(row[column]) for column in ("p50_ns", "p99_ns", "gap_ns")),
            as_percent(row["replayed_share"]),
            row["job_id"] if _has_several_jobs(kinds) else "",
        ]
        for row in kinds
    )
    print_text("Each kind of step, as marked")
    print_table(["kind", "steps", "tokens", "p50 ms", "p99 ms", "gap ms", "replayed", "job_id"], rows)


def _has_several_jobs(rows: list[dict[str, Any]]) -> bool:
    return len({row["job_id"] for row in rows}) > 1


def _print_steps(out: Path, selection: Selection, limit: int) -> None:
    from ascendql.answers.steps import step_parts

    steps = step_parts(out, selection)
    for job_id in dict.fromkeys(row["job_id"] for row in steps):
        own = [row for row in steps if row["job_id"] == job_id]
        devices = max(row["devices"] for row in own)
        job = f" of {job_id}" if _has_several_jobs(steps) else ""
        print_text(
            f"\nEach step{job} on the device, in ms"
            + f": the mean of {devices} devices; --rank picks one" * (devices > 1)
        )
        _print_parts(own[:limit])
        if len(own) > limit:
            print_note(f"Not shown: {as_count(len(own) - limit, 'later step')}; --limit shows more.")


def _print_parts(steps: list[dict[str, Any]]) -> None:
    has_graphs = any(row["replayed_share"] for row in steps)
    # Steps of seconds do without their microseconds, to fit.
    digits = ",.3f" if max(row["e2e_ns"] or 0 for row in steps) < 1e9 else ",.1f"
    rows = (
        [
            row["step_id"],
            *(scaled(row[column], 1e6, digits) for column in _PARTS.values()),
            "" if row["tokens"] is None else as_number(row["tokens"]),
            as_percent(row["replayed_share"]) if has_graphs else "",
            row["kind"] or "",
        ]
        for row in steps
    )
    print_table(["step", *_PARTS, "tokens", "replayed", "kind"], rows)
