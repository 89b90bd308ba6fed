"""Prints a comparison."""

from dataclasses import asdict

from ascendql.answers.compare import SECTIONS, Comparison, Pair
from ascendql.answers.gate import judge_pair, parse_metrics, worst_first
from ascendql.answers.top import KEYS
from ascendql.cli.arguments import Format
from ascendql.cli.printing import print_json, print_rows, print_text
from ascendql.result.stages import Row
from ascendql.units import UNKNOWN, micros, scaled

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
_CHANGE_HEADERS = ("base us", "+-", "new us", "+-", "change us", "change", "status")


def print_comparison(comparison: Comparison, metric: str, percent: float | None, limit: int, form: Format) -> None:
    if form is Format.json:
        print_json([_as_json(pair, comparison, metric, percent) for pair in comparison.pairs])
    elif comparison.pairs and form is Format.csv:
        rows = [_identity(p) | row for p in comparison.pairs for section in SECTIONS for row in p.changes[section]]
        print_rows(list(rows[0]), (list(row.values()) for row in rows), form)
    elif comparison.pairs:
        metrics = parse_metrics(metric)
        if len(comparison.pairs) > 1:
            for name in metrics:
                lines = ([str(pair), *_change_cells(pair.figure(name))] for pair in worst_first(comparison, name))
                print_rows([f"{name} time per step", *_CHANGE_HEADERS], lines, form)
                print()
            print_text("The worst of them follows; --rank shows another.\n")
        worst = max(comparison.pairs, key=lambda p: max(p.figure(name)["change_percent"] or 0 for name in metrics))
        _print_pair(worst, limit)


def _identity(pair: Pair) -> Row:
    base = {f"base_{name}": value for name, value in asdict(pair.base).items()}
    return asdict(pair.new) | base | {"base_steps": pair.base_steps, "new_steps": pair.new_steps}


def _as_json(pair: Pair, comparison: Comparison, metric: str, percent: float | None) -> Row:
    gate = None if percent is None else asdict(judge_pair(pair, metric, percent))
    sections = {f"{section}s": pair.changes[section] for section in SECTIONS}
    return _identity(pair) | {"gate": gate, "warnings": [*comparison.warnings, *comparison.gaps]} | sections


def _print_pair(pair: Pair, limit: int) -> None:
    print_text(f"{pair}: means per step, over {pair.base_steps} of the base and {pair.new_steps} of the new side.")
    if min(pair.base_steps, pair.new_steps) > 1:
        print_text("+- is the spread over steps (standard deviation); a change within it is marked as noise.\n")
    else:
        print_text("A single step has no spread (+-), so noise cannot be told from change.\n")
    figures = (
        [_FIGURE_NAMES.get(row["name"], row["name"].replace("_", " ")), *_change_cells(row)]
        for row in pair.changes["figure"]
    )
    print_rows(["figure", *_CHANGE_HEADERS], figures, Format.table)
    print()
    for section in SECTIONS[1:]:
        if pair.changes[section]:
            _print_kernels(pair, section, limit)


def _print_kernels(pair: Pair, section: str, limit: int) -> None:
    """Print the `limit` largest changes, then up to `limit` more kernels that are new or gone."""
    keys, rows = KEYS[section], pair.changes[section]
    shown = rows[:limit] + [row for row in rows[limit:] if row["status"] in ("new", "gone")][:limit]
    lines = (
        [
            *(row[key] or UNKNOWN for key in keys),
            f"{round(row['base_count'] / pair.base_steps, 2):g} > {round(row['new_count'] / pair.new_steps, 2):g}",
            *_change_cells(row),
        ]
        for row in shown
    )
    print_rows([*keys, "calls", *_CHANGE_HEADERS], lines, Format.table)
    rest = len(rows) - len(shown)
    print_text(f"and {rest:,} smaller; --limit shows more.\n" if rest else "")


def _change_cells(row: Row) -> list[str]:
    return [
        *(micros(row[column]) for column in ("base_ns", "base_spread_ns", "new_ns", "new_spread_ns")),
        scaled(row["change_ns"], 1000, "+,.1f"),
        scaled(row["change_percent"], 100, "+.1%"),
        row["status"],
    ]
