"""`ascendql memory`."""

from collections import defaultdict
from typing import Annotated, Any

from ascendql.cli.arguments import Format, FormatOption, Out, RankOption, limit_option
from ascendql.cli.printing import print_json, print_note, print_rows, print_table, print_text, print_warning
from ascendql.units import as_count, as_number, as_percent, mebibytes, scaled

_DEVICE = ("capture_id", "rank", "device_id")
_HOLDER = ("component", "time_ns", "operator", "count", "size_bytes", "share")


def memory(
    out: Out,
    rank: RankOption = None,
    limit: Annotated[int, limit_option("Operators in a table.")] = 10,
    form: FormatOption = Format.table,
) -> None:
    """Show each device's peak memory, and the operators that hold most of it.

    Of several devices, the table gives the operators of the fullest.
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
    largest = {device: parts["peaks"][0] for device, parts in devices.items() if parts["peaks"]}
    if len(largest) > 1:
        _print_peaks([peak | {"on": _name(device)} for device, peak in largest.items()])
    fullest = max(largest, key=lambda one: (largest[one]["allocated_bytes"] or 0, largest[one]["reserved_bytes"] or 0))
    print_text(_name(fullest) + ", has the highest peak; --rank picks another." * (len(largest) > 1) + "\n")
    _print_peaks(devices[fullest]["peaks"])
    _print_holders(devices[fullest]["holders"][:limit])
    if rest := devices[fullest]["holders"][limit:]:
        print_note(f"Not shown: {as_count(len(rest), 'operator')} with less; --limit shows more.")


def _name(device: tuple[Any, ...]) -> str:
    capture_id, rank, device_id = device
    return f"{capture_id}, device {device_id}" if rank is None else f"rank {rank}, device {device_id}"


def _print_peaks(peaks: list[dict[str, Any]]) -> None:
    rows = (
        [
            row["component"],
            scaled(row["step_id"], spec=".0f"),
            as_number(row["allocated_bytes"]),
            mebibytes(row["allocated_bytes"]),
            mebibytes(row["reserved_bytes"]),
            row.get("on", ""),
        ]
        for row in peaks
    )
    print_table(["peak of", "in step", "allocated bytes", "allocated MiB", "reserved MiB", "on"], rows)
    print()


def _print_holders(holders: list[dict[str, Any]]) -> None:
    if not holders:
        return
    rows = (
        [
            mebibytes(row["size_bytes"]),
            as_percent(row["share"]),
            as_number(row["count"]),
            row["operator"] or "(allocated before the capture)",
        ]
        for row in holders
    )
    print_table(["MiB", "share", "blocks", f"held at the peak of {holders[0]['component']} by"], rows)
    print()
