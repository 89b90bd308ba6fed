"""`ascendql evidence`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection
from ascendql.cli.arguments import EVERYTHING, Format, FormatOption, Out, StoredLanguageOption, limit_option, selecting
from ascendql.cli.lines import harmless
from ascendql.cli.printing import print_note, print_rows, print_table, print_text
from ascendql.cli.query import stream_rows
from ascendql.units import as_bytes, as_count, as_shapes, as_time

TABLE_ROWS = 12
_INSTANTS = ("start_ns", "end_ns", "time_ns")
_SHORT_HEADERS = {
    "input_shapes": "shapes",
    "input_data_types": "types",
    "block_num": "blocks",
    "bound_pipe": "limit",
    "size_bytes": "size",
}


@selecting(steps=False)
def evidence(
    out: Out,
    check: Annotated[str, typer.Argument(metavar="CHECK", help="A check_id, as `ascendql findings` gives it.")],
    selection: Selection = EVERYTHING,
    limit: Annotated[int | None, limit_option(f"Default: {TABLE_ROWS} rows in a table, else all.")] = None,
    sql: Annotated[bool, typer.Option("--sql", help="Print only the query, to change it for `query`.")] = False,
    form: FormatOption = Format.table,
    lang: StoredLanguageOption = None,
) -> None:
    """Show one finding in full, with the rows whose costs add up to it.

    Unless --rank picks a device, it is the one on which the finding costs most.

    \b
    Example:
      ascendql evidence out aicpu --rank 3
    """
    from ascendql.answers.diagnosis import narrow, open_diagnosis, read_diagnosis
    from ascendql.answers.evidence import evidence_query, evidence_rows, findings_of
    from ascendql.cli.diagnosis import choose_language, print_finding
    from ascendql.wording import say

    with open_diagnosis(out) as connection:
        shown = choose_language(connection, out, lang)
        narrow(connection, selection)
        diagnosis = read_diagnosis(connection, every_device=True)
    found = findings_of(diagnosis, check)
    first, *others = dict.fromkeys(finding.key for finding in found)
    chosen = [finding for finding in found if finding.key == first]
    for finding in chosen if form is Format.table and not sql else ():
        print_finding(finding, diagnosis.roster, shown, full=True)
        print()
    if (query := evidence_query(chosen)) is None:
        print_note(say(shown, "terminal.no_evidence"))
    elif sql:
        print(*map(harmless, query.split("\n")), sep="\n")
    else:
        with evidence_rows(out, query) as relation:
            if form is Format.table:
                _print_evidence(relation.columns, stream_rows(relation), limit or TABLE_ROWS)
            else:
                print_rows(relation.columns, islice(stream_rows(relation), limit), form)
    if others:
        print_note(say(shown, "terminal.also_on", where=diagnosis.roster.names(others, shown)))


def _print_evidence(columns: Sequence[str], rows: Iterator[Sequence[Any]], limit: int) -> None:
    """The cost comes first, then the other numbers, then the texts."""
    shown = list(islice(rows, limit))
    order = sorted(
        range(len(columns)), key=lambda at: (columns[at] != "cost_ns", any(isinstance(row[at], str) for row in shown))
    )
    print_table(
        [_header(columns[at]) for at in order], ([_cell(columns[at], row[at]) for at in order] for row in shown)
    )
    cost_at = columns.index("cost_ns") if "cost_ns" in columns else None
    if costs := [None if cost_at is None else row[cost_at] for row in rows]:
        total = sum(cost for cost in costs if isinstance(cost, int | float))
        cost = f" that cost {as_time(total)} in all" if total else ""
        print_note(f"Not shown: {as_count(len(costs), 'more row')}{cost}; --limit shows more.")
    if not shown:
        print_text("No rows.")


def _header(column: str) -> str:
    return column.removesuffix("_ns") if _is_duration(column) else _SHORT_HEADERS.get(column, column)


def _is_duration(column: str) -> bool:
    return column.endswith("_ns") and not column.endswith(_INSTANTS)


def _cell(column: str, value: object) -> object:
    if isinstance(value, int | float) and _is_duration(column):
        return as_time(value)
    if isinstance(value, int | float) and column.endswith("_bytes"):
        return as_bytes(value)
    if isinstance(value, float) and abs(value) >= 0.01:
        return f"{value:,.2f}"
    if isinstance(value, str) and column.endswith("_shapes"):
        return as_shapes(value)
    if isinstance(value, str) and column.endswith("_data_types"):
        return " ".join(dict.fromkeys(filter(None, value.split(";"))))
    return "" if value is None else value
