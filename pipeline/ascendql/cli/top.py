"""`ascendql top`."""

from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Choice, Format, FormatOption, Out, limit_option, selecting
from ascendql.cli.printing import print_note, print_rows, print_table, print_warning
from ascendql.units import as_kernel, as_number, as_percent, micros, millis, scaled

TABLE_ROWS = 20


class Grouping(Choice):
    op_type = "type"
    shape = "shape"
    kernel_name = "name"
    operator = "operator"
    module = "module"


@selecting()
def top(
    out: Out,
    by: Annotated[Grouping | None, typer.Option(help="Default: type, or name where types were not collected.")] = None,
    limit: Annotated[int | None, limit_option(f"Default: {TABLE_ROWS} rows in a table, else all.")] = None,
    selection: Selection = EVERYTHING,
    form: FormatOption = Format.table,
) -> None:
    """Show where device time goes, and what limits each group of kernels.

    ms/step is the time in one step of one device. limit is the busiest pipe, and peak is the
    share of the chip's TFLOPS. A column that is empty is left out.

    \b
    Example:
      ascendql top out --by shape --step 3
    """
    from ascendql.answers.top import FIGURES, KEYS, top_kernels
    from ascendql.result.manifest import read_manifest

    devices = sum(entry.row_counts.get("devices", 0) for entry in read_manifest(out).captures)
    found = top_kernels(out, by and by.value, selection)
    for note in found.notes:
        print_warning(note)
    keys = KEYS[found.by]
    if form is not Format.table:
        print_rows([*keys, *FIGURES], (list(row.values()) for row in found.rows[:limit]), form)
        return
    shown = found.rows[: limit or TABLE_ROWS]
    names = [key for key in keys if key != "core_type"]
    # Kernels without start times are in no step.
    title, time = ("ms/step", "per_step_ns") if any(row["per_step_ns"] for row in shown) else ("total ms", "total_ns")
    headers = [title, "share", "count", "median µs", "limit", "TFLOPS", "peak", "GB/s", " and ".join(names)]
    print_table(headers, ([*_cells(row, time), _name(row, names, shown)] for row in shown))
    if rest := found.rows[len(shown) :]:
        share = as_percent(sum(row["share"] or 0 for row in rest))
        print_note(f"The other {len(rest):,} hold {share} of the time; --limit shows more.")
    if devices > 1 and set(selection.given()) <= {"step_id"}:
        print_note(f"These are {devices} devices together, and ms/step is their mean; --rank picks one.")


def _name(row: dict[str, Any], keys: list[str], shown: list[dict[str, Any]]) -> str:
    """To save width, the core type is given only where it alone tells two rows apart."""
    is_twin = sum(all(other[key] == row[key] for key in keys) for other in shown) > 1
    return as_kernel(row[keys[0]], row["core_type"] if is_twin else None, row.get("input_shapes"))


def _cells(row: dict[str, Any], time: str) -> list[str]:
    return [
        millis(row[time]),
        as_percent(row["share"]),
        f"{row['count']:,}",
        micros(row["median_ns"]),
        f"{row['bound_pipe']} {scaled(row['bound_ratio'], spec='.0%')}" if row["bound_pipe"] else "",
        "" if row["tflops"] is None else scaled(row["tflops"]),
        "" if row["peak_share"] is None else scaled(row["peak_share"], spec=".0%"),
        "" if row["gbps"] is None else as_number(row["gbps"]),
    ]
