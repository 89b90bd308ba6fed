"""`ascendql top`."""

import sys
from typing import Annotated, Any

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_rows, print_warning
from ascendql.compat import StrEnum
from ascendql.units import UNKNOWN, as_percent, micros, scaled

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
    step: Annotated[int | None, typer.Option(help="Only this step.")] = None,
    rank: Annotated[int | None, typer.Option(help="Only this rank. Default: all devices together.")] = None,
    device: Annotated[int | None, typer.Option(help="Only devices with this number.")] = None,
    capture: Annotated[str | None, typer.Option(metavar="ID", help="Only this capture_id.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Show where device time goes, and what limits each group of kernels.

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
    headers = [*keys, "count", "total us", "share", "median us", "p95 us", "limiting pipe", "TFLOPS"]
    print_rows(headers, ([*(row[key] or UNKNOWN for key in keys), *_cells(row)] for row in shown), form)
    if rest := found.rows[len(shown) :]:
        share = as_percent(sum(row["share"] or 0 for row in rest))
        print(f"The other {len(rest):,} hold {share} of the time; --limit shows more.", file=sys.stderr)
    if devices > 1 and rank is None and device is None and capture is None:
        print(f"These are {devices} devices together; --rank or --device picks one.", file=sys.stderr)


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        f"{row['count']:,}",
        micros(row["total_ns"]),
        as_percent(row["share"]),
        micros(row["median_ns"]),
        micros(row["p95_ns"]),
        f"{row['bound_pipe']} {scaled(row['bound_ratio'], spec='.0%')}" if row["bound_pipe"] else UNKNOWN,
        "" if row["tflops"] is None else scaled(row["tflops"]),
    ]
