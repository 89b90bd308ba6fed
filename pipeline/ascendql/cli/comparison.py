"""Prints a comparison."""

from dataclasses import asdict

from ascendql.answers.compare import SECTIONS, Comparison, Pair
from ascendql.answers.gate import judge_pair, parse_metrics
from ascendql.cli.arguments import Format
from ascendql.cli.changes import change_tables, headline, worst_pair
from ascendql.cli.printing import print_json, print_rows, print_table, print_text
from ascendql.result.stages import Row


def print_comparison(comparison: Comparison, metric: str, percent: float | None, limit: int, form: Format) -> None:
    if form is Format.json:
        print_json([_as_json(pair, comparison, metric, percent) for pair in comparison.pairs])
    elif comparison.pairs and form is Format.csv:
        rows = [_identity(p) | row for p in comparison.pairs for section in SECTIONS for row in p.changes[section]]
        print_rows(list(rows[0]), (list(row.values()) for row in rows), form)
    elif comparison.pairs:
        metrics = parse_metrics(metric)
        print_text(headline(worst_pair(comparison, metrics), len(comparison.pairs)))
        for table in change_tables(comparison, metrics, limit):
            print_text(f"\n{table.title}")
            print_table(table.headers, table.rows)
            if table.note:
                print_text(table.note)
        print()


def _identity(pair: Pair) -> Row:
    base = {f"base_{name}": value for name, value in asdict(pair.base).items()}
    return asdict(pair.new) | base | {"base_steps": pair.base_steps, "new_steps": pair.new_steps}


def _as_json(pair: Pair, comparison: Comparison, metric: str, percent: float | None) -> Row:
    gate = None if percent is None else asdict(judge_pair(pair, metric, percent))
    sections = {f"{section}s": pair.changes[section] for section in SECTIONS}
    return _identity(pair) | {"gate": gate, "warnings": [*comparison.warnings, *comparison.gaps]} | sections
