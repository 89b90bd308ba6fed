"""`ascendql kernel`."""

from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Format, FormatOption, Out, limit_option, selecting
from ascendql.cli.printing import (
    print_json,
    print_note,
    print_paragraph,
    print_rows,
    print_table,
    print_text,
    print_warning,
)
from ascendql.units import as_bytes, as_count, as_number, as_percent, as_time, micros, scaled

Card = dict[str, Any]

CARDS = 3
_CORES = {"aic": "cube", "aiv": "vector"}
_SHOWN_DEVICES = 8


@selecting()
def kernel(
    out: Out,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A kernel's type or name, as `ascendql top` shows it.")],
    limit: Annotated[int | None, limit_option(f"Default: {CARDS} cards in a table, else all.")] = None,
    selection: Selection = EVERYTHING,
    form: FormatOption = Format.table,
) -> None:
    """Show one kernel: its tensors, every pipe, its blocks, and its distance to the roof.

    Each set of shapes has a card. CSV leaves out the counters and the devices.

    \b
    Example:
      ascendql kernel out MatMulV3
    """
    from ascendql.answers.kernel import kernel_cards
    from ascendql.answers.top import PIPES

    cards = kernel_cards(out, name, selection)
    if not any(card["counters"] for card in cards):
        print_warning(f"this kernel has no hardware counters. For its pipes, profile with {PIPES}.")
    if form is Format.json:
        print_json(cards[:limit])
    elif form is Format.csv:
        columns = [column for column in cards[0] if column not in ("counters", "devices")]
        print_rows(columns, ([card[column] for column in columns] for card in cards[:limit]), form)
    else:
        for card in cards[: limit or CARDS]:
            _print_card(card)
        if rest := cards[limit or CARDS :]:
            time = as_time(sum(card["total_ns"] for card in rest))
            print_note(f"Not shown: {as_count(len(rest), 'more card')} with {time}; --limit shows more.")


def _print_card(card: Card) -> None:
    core = f" on {card['core_type']}" if card["core_type"] else ""
    runs = f"{as_count(card['count'], 'run')}, {as_time(card['total_ns'])} in all"
    print_text(f"{card['op_type'] or card['name']}{core}: {runs}")
    spread = ", ".join(f"{figure} {as_time(card[f'{figure}_ns'])}" for figure in ("min", "median", "p95", "max"))
    lines = {
        "name": card["name"],
        "inputs": _tensors(card, "input"),
        "outputs": _tensors(card, "output"),
        "time": f"mean {as_time(card['mean_ns'])}; {spread}",
        "note": card["role"] == "exchange" and "its time includes waiting for other ranks, which no tuning removes",
        "outside": _outside(card),
        "blocks": _blocks(card),
        "arithmetic": _arithmetic(card),
        "memory": _memory(card),
        "roof": _roof(card),
        "by rank": _devices(card["devices"]),
    }
    for label, text in lines.items():
        if text:
            print_paragraph(text, f"  {label:<12}")
    print()
    _print_counters(card)


def _tensors(card: Card, side: str) -> str:
    shapes, types, formats = ((card[f"{side}_{what}"] or "").split(";") for what in ("shapes", "data_types", "formats"))
    slots = zip(shapes, types + [""] * len(shapes), formats + [""] * len(shapes), strict=False)
    return "; ".join(f"[{shape}] {kind} {layout}".strip() for shape, kind, layout in slots if shape)


def _outside(card: Card) -> str | None:
    if card["outside_ns"] is None or not card["mean_ns"]:
        return None
    share = as_percent(card["outside_ns"] / card["mean_ns"])
    return (
        f"{as_time(card['outside_ns'])} ({share}) is not on the core: starting, ending, or waiting for the last block"
    )


def _blocks(card: Card) -> str | None:
    blocks, cores = card["block_num"], card["cores"]
    if not blocks:
        return None
    text = f"{blocks} on {cores} cores" if cores else f"{blocks}; the number of cores is unknown"
    if cores and blocks % cores:
        text += f", so {cores - blocks % cores} are idle{' in the last wave' * (blocks > cores)}"
    return text + (f"; {card['mix_block_num']} on the other kind of core" if card["mix_block_num"] else "")


def _arithmetic(card: Card) -> str | None:
    if card["flops"] is None:
        return None
    share = "" if card["peak_share"] is None else f", {as_percent(card['peak_share'])} of the peak for its data type"
    return f"{card['flops'] / 1e9:,.3f} GFLOP at {scaled(card['tflops'])} TFLOPS{share}"


def _memory(card: Card) -> str | None:
    if card["bytes_moved"] is None:
        return "unknown: it has no shapes, or touches only a part of its tensors"
    text = f"{as_bytes(card['bytes_moved'])} at {as_number(card['gbps'])} GB/s"
    if card["memory_gbps"] is None:
        return f"{text}; for the share of the bandwidth, analyse with --set memory_gbps=N"
    return f"{text}, {as_percent(card['bandwidth_share'])} of {as_number(card['memory_gbps'])} GB/s"


def _roof(card: Card) -> str | None:
    if not card["roof_ns"]:
        return None
    text = f"{card['roof']} allows {as_time(card['roof_ns'])}"
    if card["roof_ns"] <= card["mean_ns"]:
        return f"{text}; it takes {card['mean_ns'] / card['roof_ns']:,.1f} times that"
    cause = "its data comes from the L2 cache" if card["roof"] == "memory" else "the peak or its shapes are wrong"
    return f"{text}, but it is faster: probably {cause}"


def _devices(devices: list[Card]) -> str | None:
    if len(devices) < 2:
        return None
    if len(devices) > _SHOWN_DEVICES:
        by_time = sorted(devices, key=lambda device: device["mean_ns"])
        return f"fastest {_devices(by_time[:3])}; slowest {_devices(by_time[-3:])}"
    names = (f"device {one['device_id']}" if one["rank"] is None else one["rank"] for one in devices)
    return ", ".join(f"{name}: {as_time(one['mean_ns'])}" for name, one in zip(names, devices, strict=True))


def _print_counters(card: Card) -> None:
    counters, rows = dict(card["counters"]), []
    for prefix, core in _CORES.items():
        if (total := counters.pop(f"{prefix}_total_time_ns", None)) is not None:
            rows.append([core, "(all)", micros(total), ""])
        ratios = [name for name in counters if name.startswith(prefix) and name.endswith("_ratio")]
        for name in sorted(ratios, key=counters.__getitem__, reverse=True):
            time = counters.pop(name.replace("_ratio", "_time_ns"), None)
            rows.append([core, name[4:-6], micros(time), as_percent(counters.pop(name))])
    if rows:
        print_table(["core", "pipe", "busy µs", "share"], rows)
    if counters:
        print_paragraph(", ".join(f"{name}={value:,.{3 if value < 100 else 0}f}" for name, value in counters.items()))
    if card["counters"] and not card["bound_pipe"] and any(name.endswith("_ratio") for name in card["counters"]):
        print_text("These counters name no limiting pipe. If they are impossible, the table quality says so.")
    if card["counters"]:
        print()
