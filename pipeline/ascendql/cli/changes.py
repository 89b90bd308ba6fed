"""The tables of a comparison, which the terminal and Markdown both show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ascendql.answers.compare import SECTIONS, Comparison, Pair
from ascendql.answers.gate import worst_first
from ascendql.answers.top import KEYS
from ascendql.result.stages import Row
from ascendql.units import as_count, as_kernel, as_mean_count, as_time, micros, millis, scaled

_FIGURE_NAMES = {
    "e2e": "step (E2E)",
    "marked_step": "step as marked",
    "uncovered": "uncovered communication",
    "fa": "attention",
    "conv": "convolution",
    "wait": "communication wait",
    "transmit": "communication transmit",
    "sdma": "copies (SDMA)",
}
# From this time on, a table is in ms.
_LONG_NS = 1e7


class ChangeTable(NamedTuple):
    """The last two columns are the status and the name. Only a table `of_kernels` has names from the capture."""

    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str
    of_kernels: bool = False


def worst_pair(comparison: Comparison, metrics: Sequence[str]) -> Pair:
    return max(comparison.pairs, key=lambda pair: max(pair.figure(name)["change_percent"] or 0 for name in metrics))


def headline(pair: Pair, pairs: int) -> str:
    def change(metric: str) -> str:
        row = pair.figure(metric)
        noise = ", noise" * (row["status"] == "noise")
        return f"{metric} {as_time(row['base_ns'])} to {as_time(row['new_ns'])} ({_percent(row)}{noise})"

    worst = f", the worst of {pairs}" * (pairs > 1)
    return f"{str(pair).capitalize()}{worst}: {change('step')}; {change('computing')}."


def change_tables(comparison: Comparison, metrics: Sequence[str], limit: int) -> Iterator[ChangeTable]:
    """Each pair in a row if there are several, then all about the worst."""
    for metric in metrics if len(comparison.pairs) > 1 else ():
        pairs = worst_first(comparison, metric)
        rows = [(str(pair), pair.figure(metric)) for pair in pairs[:limit]]
        note = _more(len(pairs) - limit, "that grew less") or "--rank shows another in full."
        yield _with_spread(f"{metric.capitalize()} time per step", "device", rows, note)
    pair = worst_pair(comparison, metrics)
    title = f"Means per step of {pair}, over {as_count(pair.base_steps, 'step')} of the base and {pair.new_steps} new"
    rows = [(_FIGURE_NAMES.get(row["name"], row["name"].replace("_", " ")), row) for row in pair.changes["figure"]]
    if min(pair.base_steps, pair.new_steps) > 1:
        note = "± is the standard deviation over steps; a change within it is noise. CSV has it for kernels too."
    else:
        note = "A single step has no spread, so noise cannot be told from change."
    yield _with_spread(title, "figure", rows, note)
    yield from (_kernels(pair, section, limit) for section in SECTIONS[1:] if pair.changes[section])


def _with_spread(title: str, what: str, named: list[tuple[str, Row]], note: str) -> ChangeTable:
    columns = ("base_ns", "base_spread_ns", "new_ns", "new_spread_ns")
    unit, cells = _cells([row for _, row in named], columns)
    rows = [[*figures, row["status"], name] for figures, (name, row) in zip(cells, named, strict=True)]
    return ChangeTable(title, [f"change {unit}", "change", "base", "±", "new", "±", "status", what], rows, note)


def _kernels(pair: Pair, section: str, limit: int) -> ChangeTable:
    """The `limit` largest changes, then up to `limit` more kernels that are new or gone."""
    changes = pair.changes[section]
    shown = changes[:limit] + [row for row in changes[limit:] if row["status"] in ("new", "gone")][:limit]
    unit, cells = _cells(shown, ("base_ns", "new_ns"))
    rows = [
        [*figures, _calls(pair, row), row["status"], _kernel(row, section, changes)]
        for figures, row in zip(cells, shown, strict=True)
    ]
    headers = [f"change {unit}", "change", "base", "new", "calls", "status", "kernel"]
    return ChangeTable(f"Kernels by {section}", headers, rows, _more(len(changes) - len(shown), "smaller"), True)


def _cells(rows: list[Row], columns: Sequence[str]) -> tuple[str, list[list[str]]]:
    """The unit of a table, and for each row its change and the times in `columns`."""
    is_long = any((row[column] or 0) >= _LONG_NS for row in rows for column in columns)
    unit, write = ("ms", millis) if is_long else ("µs", micros)

    def cells(row: Row) -> list[str]:
        times = ("" if row[column] is None and "spread" in column else write(row[column]) for column in columns)
        return ["+" * ((row["change_ns"] or 0) > 0) + write(row["change_ns"]), _percent(row), *times]

    return unit, list(map(cells, rows))


def _percent(row: Row) -> str:
    return scaled(row["change_percent"], 100, "+.1%")


def _calls(pair: Pair, row: Row) -> str:
    before, after = row["base_count"] / pair.base_steps, row["new_count"] / pair.new_steps
    return as_mean_count(after) if before == after else f"{round(before, 2):g} > {round(after, 2):g}"


def _kernel(row: Row, section: str, others: list[Row]) -> str:
    """The core type is given only where the kernel has several."""
    name = KEYS[section][0]
    has_cores = any(other[name] == row[name] and other["core_type"] != row["core_type"] for other in others)
    return as_kernel(row[name], row["core_type"] if has_cores else None, row["input_shapes"])


def _more(count: int, what: str) -> str:
    return f"and {count:,} {what}; --limit shows more." if count > 0 else ""
