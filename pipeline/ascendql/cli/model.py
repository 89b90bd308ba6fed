"""`ascendql model`."""

from collections import defaultdict
from math import fsum
from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Choice, Format, FormatOption, Out, selecting
from ascendql.cli.printing import print_note, print_paragraph, print_rows, print_table, print_warning
from ascendql.units import as_count, as_mean_count, as_percent, as_ranges, as_time, millis, scaled

Row = dict[str, Any]

UNPLACED = "(none)"
_ODD_LAYERS = 3
_ALL_KNOWN = 0.99


class Part(Choice):
    phase = "phase"
    layer = "layer"
    block = "block"


@selecting()
def model(
    out: Out,
    by: Annotated[Part, typer.Option(help="What a row is.")] = Part.block,
    selection: Selection = EVERYTHING,
    form: FormatOption = Format.table,
) -> None:
    """Show time, FLOPs and MFU by the parts of the model, which are found from the repetition of its kernels.

    Phases and blocks are means for one step, and layers for one run. A part's MFU is over its own kernel time, and
    > marks one with FLOPs that are unknown. The table shows one device of each pipeline stage; CSV and JSON have all.

    \b
    Example:
      ascendql model out --by layer --rank 0
    """
    from ascendql.answers.model import COLUMNS, model_parts

    found = model_parts(out, by.value, selection)
    for note in found.notes:
        print_warning(note)
    if form is not Format.table:
        rows = found.layers if by is Part.layer else found.parts
        print_rows(COLUMNS[by.value], ([row[column] for column in COLUMNS[by.value]] for row in rows), form)
        return
    shown: dict[tuple[str, int | None], Row] = {}
    for one in found.devices:
        shown.setdefault((one["job_id"], one["stage"]), one)
    for one in shown.values():
        parts, layers = (
            [row for row in rows if (row["capture_id"], row["device_id"]) == (one["capture_id"], one["device_id"])]
            for rows in (found.parts, found.layers)
        )
        print_paragraph(_introduction(one, any(other["stage"] for other in found.devices)))
        print()
        if by is not Part.layer:
            _print_parts(parts, by)
        if layers and by is not Part.phase:
            _print_layers(layers if by is Part.layer else _kinds(layers))
            _print_odd_layers(layers)
    if others := len(found.devices) - len(shown):
        print_note(f"Not shown: {as_count(others, 'more device')} of the same stages. --rank picks one.")


def _introduction(device: Row, has_stages: bool) -> str:
    name = f"Device {device['device_id']}" if device["rank"] is None else f"Rank {device['rank']}"
    stage = f" (stage {device['stage']})" if has_stages else ""
    layers = "no repeated layers"
    if device["layers"]:
        layers = as_count(device["layers"], "layer")
        layers += f" in {device['microbatches']} micro-batches" if device["microbatches"] > 1 else ""
    text = f"{name}{stage}: {layers}; {as_count(device['steps'], 'step')} of {as_time(device['e2e_ns'])}."
    if device["mfu"] is None:
        return text
    chip = f"{device['cube_cores']} cores at {scaled(device['core_mhz'], spec='.0f')} MHz, {device['peak_source']}"
    at_least = "at least " * ((device["coverage"] or 0) < _ALL_KNOWN)
    return (
        f"{text}\nMFU {at_least}{as_percent(device['mfu'])}: {device['flops'] / 1e12:,.3f} TFLOP a step, at a peak of "
        f"{device['peak_tflops']:.1f} TFLOPS ({'as set' if device['peak_source'] == 'set' else chip}).\n"
        f"FLOPs are known for {as_percent(device['coverage'])} of the cube kernels' time."
    )


def _print_parts(parts: list[Row], by: Part) -> None:
    keys = ["phase", "block"] if by is Part.block else ["phase"]
    rows = [
        [
            *(row[key] or UNPLACED for key in keys),
            as_mean_count(row["kernels"]),
            millis(row["kernel_ns"]),
            as_percent(row["share"]),
            *_work(row, parts),
        ]
        for row in parts
    ]
    print_table([*keys, "kernels", "kernel ms", "share", *_work_headers(parts)], rows)
    print()


def _kinds(layers: list[Row]) -> list[Row]:
    """One row for each kind of layer, with the means of its layers."""
    kinds = defaultdict(list)
    for row in layers:
        kinds[row["phase"], row["is_moe"], row["like_kernels"]].append(row)

    def mean(rows: list[Row], column: str) -> float | None:
        known = [row[column] for row in rows if row[column] is not None]
        return fsum(known) / len(known) if known else None

    figures = ("kernel_ns", "exchange_ns", "duration_ns", "flops", "mfu", "coverage")
    return [
        rows[0]
        | {column: mean(rows, column) for column in figures}
        | {"layer": as_ranges(row["layer"] for row in rows), "kernels": rows[0]["like_kernels"]}
        for rows in kinds.values()
    ]


def _print_layers(layers: list[Row]) -> None:
    rows = [
        [
            row["phase"],
            f"{row['layer']}{' (moe)' * row['is_moe']}",
            row["kernels"],
            millis(row["kernel_ns"]),
            millis(row["duration_ns"]),
            *_work(row, layers),
        ]
        for row in layers
    ]
    print_table(["one run of", "layer", "kernels", "kernel ms", "wall ms", *_work_headers(layers)], rows)
    print()


def _print_odd_layers(layers: list[Row]) -> None:
    odd = [row for row in layers if row["is_slower"] or row["is_longer"] or row["kernels"] != row["like_kernels"]]
    odd.sort(key=lambda row: row["like_duration_ns"] - row["duration_ns"])
    for row in odd[:_ODD_LAYERS]:
        differences = []
        if row["kernels"] != row["like_kernels"]:
            differences.append(f"{row['kernels']} kernels against {row['like_kernels']}")
        if row["is_slower"]:
            exchange = f" ({as_time(row['exchange_ns'])} of it exchanging)" if row["exchange_ns"] else ""
            differences.append(
                f"{as_time(row['kernel_ns'])} of kernels{exchange} against {as_time(row['like_kernel_ns'])}"
            )
        elif row["is_longer"]:
            differences.append(f"{as_time(row['duration_ns'])} of wall time against {as_time(row['like_duration_ns'])}")
        print_paragraph(f"Layer {row['layer']} ({row['phase']}) differs from its like: {', '.join(differences)}.")
    print("No layer differs from its like.\n" if not odd else "")


def _work_headers(rows: list[Row]) -> list[str]:
    return ["exchange ms"] * any(row["exchange_ns"] for row in rows) + ["GFLOP", "MFU"]


def _work(row: Row, rows: list[Row]) -> list[str]:
    exchange = [millis(row["exchange_ns"])] if any(other["exchange_ns"] for other in rows) else []
    if row["flops"] is None:
        return [*exchange, "", ""]
    at_least = ">" * (row["coverage"] is not None and row["coverage"] < _ALL_KNOWN)
    return [*exchange, at_least + scaled(row["flops"], 1e9), at_least * bool(row["mfu"]) + as_percent(row["mfu"])]
