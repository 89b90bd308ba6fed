"""The overall summary: the table `overall` as rows and sentences, against a benchmark if there is one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ascendql.answers.pairs import list_devices, pair_devices
from ascendql.engine.session import Connection, records
from ascendql.result.connection import borrow_views
from ascendql.units import UNKNOWN, as_percent, as_time, share_of
from ascendql.wording import say

Figures = Mapping[str, Any]

FIGURE_TABLES = ("captures", "overall", "quality")
CHILDREN = {
    "computing": ("fa", "conv", "matmul", "vector", "tensor_move", "other_cube"),
    "uncovered": ("wait", "transmit"),
    "free": ("sdma", "idle"),
}
PARENTS = tuple(CHILDREN)
ROWS = (*(row for parent in PARENTS for row in (parent, *CHILDREN[parent])), "e2e")
ROWLESS = ("paged_attention", "fused_comm")
HEADERS = ("Performance Index", "Duration(ms)", "Duration Ratio", "Diff Duration(ms)")
MAX_FREE_SHARE = 0.1
# The summary points out a time that has no row, or a difference from the vendor, from this share of E2E.
NOTABLE_SHARE = 0.01
# Results of the first release lack these.
LEDGER_FIGURES = ("lead_in_ns", "unsplit_ns", "vendor_wait_ns")

_INDENT = "    -- "


@dataclass(frozen=True)
class Device:
    """A row of `overall`, and the benchmark's that goes with it."""

    figures: Figures
    benchmark: Figures | None = None
    is_unpaired: bool = False

    @property
    def key(self) -> tuple[str, int | None]:
        return self.figures["capture_id"], self.figures["device_id"]


@dataclass(frozen=True)
class Summary:
    capture_id: str
    device_id: int | None
    rank: int | None
    title: str
    bottleneck: str
    headers: list[str]
    rows: list[list[str]]
    class_basis: str | None
    notes: list[str]


def read_devices(out: Path, benchmark: Path | None = None) -> list[Device]:
    """The devices of the result `out`. They pair with those of the result `benchmark` by rank, or one against one."""
    ours = _read_figures(out)
    if benchmark is None:
        return [Device(figures) for figures in ours]
    theirs = {(figures["capture_id"], figures["device_id"]): figures for figures in _read_figures(benchmark)}
    partners = {
        (new.capture_id, new.device_id): theirs[base.capture_id, base.device_id]
        for base, new in pair_devices(list_devices(benchmark), list_devices(out))
    }
    found = ((figures, partners.get((figures["capture_id"], figures["device_id"]))) for figures in ours)
    return [Device(figures, partner, is_unpaired=partner is None) for figures, partner in found]


def summarize(device: Device, lang: str) -> Summary:
    figures, benchmark = device.figures, device.benchmark
    return Summary(
        capture_id=figures["capture_id"],
        device_id=figures["device_id"],
        rank=figures["rank"],
        title=say(lang, "summary.title"),
        bottleneck="".join(f"{block} \n" for block in (_times(figures, lang), _excesses(device, lang)) if block),
        headers=list(HEADERS if benchmark else HEADERS[:-1]),
        rows=[_row(device, row, lang) for row in ROWS],
        class_basis=figures["class_basis"],
        notes=list(notes(device, lang)),
    )


def mean_figures(devices: Sequence[Figures]) -> dict[str, float | None]:
    """The mean of each time. It is unknown if any device's is, since the parts would no longer add up."""
    names = (*(f"{row}_ns" for row in (*ROWS, *ROWLESS, "communication")), *LEDGER_FIGURES)
    columns = {name: [figures[name] for figures in devices] for name in names}
    return {name: sum(times) / len(times) if times and None not in times else None for name, times in columns.items()}


def overview(devices: Sequence[Figures], lang: str) -> str:
    """One sentence on the devices that have kernels."""
    timed = [figures for figures in devices if figures["computing_ns"] is not None]
    if not timed:
        return say(lang, "summary.no_kernels")
    mean = mean_figures(timed)
    parts = {
        parent: f"{as_time(mean[f'{parent}_ns'])} ({as_percent(share_of(mean[f'{parent}_ns'], mean['e2e_ns']))})"
        for parent in PARENTS
    }
    line = say(lang, "summary.line", e2e=as_time(mean["e2e_ns"]), **parts)
    return line if len(timed) == 1 else say(lang, "summary.mean", devices=len(timed)) + line


def is_too_free(figures: Figures) -> bool:
    """Only under minimal profiling is the profiler's own cost on the host small enough to trust free time."""
    total = round(sum(_rounded_ms(figures, parent) for parent in PARENTS), 3)
    return bool(figures["is_minimal"] and total and _rounded_ms(figures, "free") / total > MAX_FREE_SHARE)


def notes(device: Device, lang: str) -> Iterator[str]:
    """What a reader must know to take the rows rightly."""
    figures = device.figures
    if figures["is_cut_off"]:
        yield say(lang, "note.cut_off")
    if figures["source"] == "step_table":
        yield say(lang, "note.step_table")
    if figures["class_basis"]:
        yield say(lang, f"note.{figures['class_basis']}")
        if figures["vector_ns"] is None:
            yield say(lang, "note.no_cores")
        elif figures["is_approximate"]:
            yield say(lang, "note.approximate")
        yield from _ledger_notes(figures, lang)
    for row in ROWLESS:
        if figures[f"{row}_ns"]:
            yield say(lang, "note.rowless", label=say(lang, f"row.{row}"), ms=_ms(figures[f"{row}_ns"]))
    if device.is_unpaired:
        yield say(lang, "note.unpaired")
    elif device.benchmark and device.benchmark["computing_ns"] is None:
        yield say(lang, "note.no_benchmark_kernels")


def _ledger_notes(figures: Figures, lang: str) -> Iterator[str]:
    least = NOTABLE_SHARE * figures["e2e_ns"]
    wait, vendor_wait = figures["wait_ns"], figures["vendor_wait_ns"]
    if wait is None and figures["transmit_ns"] is None:
        yield say(lang, "note.no_wait")
    elif (figures["unsplit_ns"] or 0) > least:
        yield say(lang, "note.unsplit", ms=_ms(figures["unsplit_ns"]))
    elif figures["lead_in_ns"] is None and figures["uncovered_ns"]:
        yield say(lang, "note.earlier_wait")
    elif None not in (wait, vendor_wait) and abs(wait - vendor_wait) > least:
        yield say(lang, "note.vendor_wait", ms=_ms(vendor_wait))
    if (figures["lead_in_ns"] or 0) > least:
        yield say(lang, "note.lead_in", ms=_ms(figures["lead_in_ns"]))


def _read_figures(out: Path) -> list[dict[str, Any]]:
    with borrow_views(out, FIGURE_TABLES) as connection:
        return read_figures(connection)


def read_figures(connection: Connection) -> list[dict[str, Any]]:
    """A capture without a device still has a row, so that it can say so."""
    found = records(
        connection,
        "SELECT capture_id, c.is_minimal, o.* EXCLUDE (capture_id), "
        "capture_id IN (SELECT capture_id FROM quality WHERE code = 'cut_off_trace') AS is_cut_off "
        "FROM captures AS c LEFT JOIN overall AS o USING (capture_id) ORDER BY o.rank, capture_id, device_id",
    )
    for figures in found:
        figures |= {name: figures.get(name) for name in LEDGER_FIGURES}
        free, sdma = figures["free_ns"], figures["sdma_ns"]
        # Copies are summed whole, also where they run beside other work.
        figures["idle_ns"] = None if sdma is None else max(free - sdma, 0)
    return found


def _row(device: Device, row: str, lang: str) -> list[str]:
    time, whole = device.figures[f"{row}_ns"], device.figures["e2e_ns"]
    label = ("" if row in (*PARENTS, "e2e") else _INDENT) + say(lang, f"row.{row}")
    cells = [label, _ms(time), f"{time / whole:.2%}" if time is not None and whole else UNKNOWN]
    if device.benchmark:
        other = device.benchmark[f"{row}_ns"]
        cells.append(UNKNOWN if None in (time, other) else _ms(time - other))
    return cells


def _times(figures: Figures, lang: str) -> str:
    if figures["computing_ns"] is None:
        return say(lang, "summary.no_kernels") + "\n"
    times = {say(lang, f"row.{parent}"): _rounded_ms(figures, parent) for parent in PARENTS}
    lines = [say(lang, "summary.head", ms=round(sum(times.values()), 3))]
    lines += [_INDENT + say(lang, "summary.parent", label=label, ms=ms) for label, ms in times.items()]
    return "\n".join([*lines, say(lang, "summary.too_free") if is_too_free(figures) else ""])


def _excesses(device: Device, lang: str) -> str:
    if not device.benchmark or None in (device.figures["computing_ns"], device.benchmark["computing_ns"]):
        return ""
    lines = []
    for parent in PARENTS:
        ours, theirs = _rounded_ms(device.figures, parent), _rounded_ms(device.benchmark, parent)
        if ours > theirs:
            percent = f"{(ours - theirs) / theirs:.2%}" if theirs else "inf%"
            lines.append(say(lang, "summary.exceeds", label=say(lang, f"row.{parent}"), percent=percent) + "\n")
    return "".join(lines)


def _rounded_ms(figures: Figures, row: str) -> float:
    return round(float(figures[f"{row}_ns"]) / 1e6, 3)


def _ms(ns: int | None) -> str:
    return UNKNOWN if ns is None else f"{ns / 1e6:.3f}"
