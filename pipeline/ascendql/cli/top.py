"""`ascendql top`."""

import sys
from typing import Annotated, Any

import typer

from ascendql.cli.arguments import CaptureOption, DeviceOption, Format, FormatOption, Out, RankOption, StepOption
from ascendql.cli.printing import print_rows, print_warning
from ascendql.compat import StrEnum
from ascendql.units import UNKNOWN, as_number, as_percent, micros, millis, scaled

TABLE_ROWS = 20


class Grouping(StrEnum):
    op_type = "type"
    shape = "shape"
    kernel_name = "name"
    operator = "operator"
    module = "module"


def top(
    out: Out,
    by: Annotated[Grouping | None, typer.Option(help="Default: type, or name where types were not collected.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Default: {TABLE_ROWS} rows in a table, else all.")
    ] = None,
    step: StepOption = None,
    rank: RankOption = None,
    device: DeviceOption = None,
    capture: CaptureOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show where device time goes, and what limits each group of kernels.

    ms/step is the time in one step of one device. limit is the busiest pipe, and peak is the
    share of the chip's TFLOPS.

    \b
    Example:
      ascendql top out --by shape --step 3
    """
    from ascendql.answers.top import FIGURES, KEYS, Selection, top_kernels
    from ascendql.result.manifest import read_manifest

    devices = sum(entry.row_counts.get("devices", 0) for entry in read_manifest(out).captures)
    found = top_kernels(out, by and by.value, Selection(step, rank, device, capture))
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
    headers = [*names, "count", title, "share", "median us", "limit", "TFLOPS", "peak", "GB/s"]
    print_rows(headers, ([*_names(row, names, shown), *_cells(row, time)] for row in shown), form)
    if rest := found.rows[len(shown) :]:
        share = as_percent(sum(row["share"] or 0 for row in rest))
        print(f"The other {len(rest):,} hold {share} of the time; --limit shows more.", file=sys.stderr)
    if devices > 1 and rank is None and device is None and capture is None:
        print(f"These are {devices} devices together, and ms/step is their mean; --rank picks one.", file=sys.stderr)


def _names(row: dict[str, Any], keys: list[str], shown: list[dict[str, Any]]) -> list[str]:
    """To save width, the core type is given only where it alone tells two rows apart."""
    names = [row[key] or UNKNOWN for key in keys]
    if sum(all(other[key] == row[key] for key in keys) for other in shown) > 1:
        names[0] += f" ({row['core_type']})"
    return names


def _cells(row: dict[str, Any], time: str) -> list[str]:
    return [
        f"{row['count']:,}",
        millis(row[time]),
        as_percent(row["share"]),
        micros(row["median_ns"]),
        f"{row['bound_pipe']} {scaled(row['bound_ratio'], spec='.0%')}" if row["bound_pipe"] else UNKNOWN,
        "" if row["tflops"] is None else scaled(row["tflops"]),
        "" if row["peak_share"] is None else scaled(row["peak_share"], spec=".0%"),
        "" if row["gbps"] is None else as_number(row["gbps"]),
    ]
