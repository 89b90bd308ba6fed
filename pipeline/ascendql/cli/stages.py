"""`ascendql stages`, `ascendql lineage` and `ascendql thresholds`."""

from typing import Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, StagesOption
from ascendql.cli.printing import print_paragraph, print_rows, print_table
from ascendql.errors import AscendqlError
from ascendql.units import scaled


def stages(
    show_all: Annotated[bool, typer.Option("--all", help="Private stages and sources too.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print every table's columns as a page.")] = False,
    folder: StagesOption = None,
    form: FormatOption = Format.table,
) -> None:
    """List the stages in running order, with the tables that each one reads.

    CSV and JSON also have the version and the grain.

    \b
    Example:
      ascendql stages --all --format csv
    """
    from ascendql.emit.reference import table_reference
    from ascendql.library import load_graph

    if markdown:
        print(table_reference(load_graph(folder)), end="")
        return
    graph = load_graph(folder)
    named = graph.stored_name
    rows = [
        (named(s.name), s.layer, s.header.version, s.public, ", ".join(s.header.grain), ", ".join(map(named, s.inputs)))
        for s in graph
        if show_all or s.public or s.layer == "user"
    ]
    if form is Format.table:
        print_table(("name", "layer", "public", "reads"), ((*row[:2], row[3], row[5]) for row in rows))
    else:
        print_rows(("name", "layer", "version", "public", "grain", "reads"), rows, form)


def lineage(
    column: Annotated[str, typer.Argument(metavar="TABLE.COLUMN")],
    folder: StagesOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show where a column comes from, back to the capture's own tables.

    \b
    Example:
      ascendql lineage kernels.duration_ns
    """
    from ascendql.capture.sources import read_sources
    from ascendql.engine.lineage import trace_column
    from ascendql.library import SQL, load_graph

    table, dot, name = column.partition(".")
    if not dot:
        raise AscendqlError(f"name a column as TABLE.COLUMN, such as kernels.duration_ns, not {column!r}.")
    stored = {key: f"{', '.join(s.files)} {', '.join(s.tables)}".strip() for key, s in read_sources(SQL).items()}
    graph = load_graph(folder)
    rows = [
        (depth, graph.stored_name(stage), found, stored.get(stage) or None)
        for depth, (stage, found) in trace_column(graph, graph.stage_called(table), name)
    ]
    if form is not Format.table:
        print_rows(("depth", "table", "column", "stored_in"), rows, form)
        return
    for depth, table, name, origin in rows:
        print_paragraph(f"{table}.{name}{f'  ({origin})' if origin else ''}", "  " * depth)


def thresholds(form: FormatOption = Format.table) -> None:
    """List the thresholds that --set overrides, with their defaults.

    \b
    Example:
      ascendql thresholds --format csv
    """
    from ascendql.thresholds import threshold_rows

    headers = ("name", "value", "unit", "meaning")
    rows = threshold_rows()
    if form is Format.table:
        rows = [row | {"value": scaled(row["value"], spec=".12g")} for row in rows]
    print_rows(headers, [[row[header] for header in headers] for row in rows], form)
