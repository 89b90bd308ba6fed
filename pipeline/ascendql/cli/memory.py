"""`ascendql memory`."""

from collections import defaultdict
from typing import Annotated, Any

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_json, print_rows, print_text, print_warning
from ascendql.units import as_number, as_percent, mebibytes, scaled

_DEVICE = ("capture_id", "rank", "device_id")
_HOLDER = ("component", "time_ns", "operator", "count", "size_bytes", "share")


def memory(
    out: Out,
    rank: Annotated[int | None, typer.Option(help="Only this rank.")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Operators per device in a table.")] = 10,
    form: FormatOption = Format.table,
) -> None:
    """Show each device's peak memory, and the operators that hold most of it.

    CSV has the operators only; the table memory_peaks has the peaks.

    \b
    Example:
      ascendql memory out --rank 0
    """
    from ascendql.answers.memory import peak_memory
    from ascendql.result.manifest import read_manifest

    read_manifest(out)
    found = peak_memory(out, rank)
    for note in found.notes:
        print_warning(note)
    if form is Format.csv:
        print_rows([*_DEVICE, *_HOLDER], ([row[key] for key in (*_DEVICE, *_HOLDER)] for row in found.holders), form)
        return
    devices: dict[tuple[Any, ...], dict[str, list[Any]]] = defaultdict(lambda: {"peaks": [], "holders": []})
    for part, rows in (("peaks", found.peaks), ("holders", found.holders)):
        for row in rows:
            devices[tuple(row.pop(key) for key in _DEVICE)][part].append(row)
    if form is Format.json:
        print_json([dict(zip(_DEVICE, device, strict=True)) | parts for device, parts in devices.items()])
        return
    for (capture_id, its_rank, device_id), parts in devices.items():
        print_text(f"{capture_id}, device {device_id}{'' if its_rank is None else f', rank {its_rank}'}\n")
        _print_peaks(parts["peaks"])
        _print_holders(parts["holders"][:limit])


def _print_peaks(peaks: list[dict[str, Any]]) -> None:
    rows = (
        [
            row["component"],
            scaled(row["step_id"], spec=".0f"),
            as_number(row["allocated_bytes"]),
            mebibytes(row["allocated_bytes"]),
            mebibytes(row["reserved_bytes"]),
        ]
        for row in peaks
    )
    print_rows(["peak of", "in step", "allocated bytes", "allocated MiB", "reserved MiB"], rows, Format.table)
    print()


def _print_holders(holders: list[dict[str, Any]]) -> None:
    if not holders:
        return
    rows = (
        [
            row["operator"] or "(allocated before the capture)",
            as_number(row["count"]),
            mebibytes(row["size_bytes"]),
            as_percent(row["share"]),
        ]
        for row in holders
    )
    print_rows([f"held at the peak of {holders[0]['component']} by", "blocks", "MiB", "share"], rows, Format.table)
    print()
