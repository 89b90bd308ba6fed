"""Runs the report's stages over a result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ascendql.emit.report.scope import Scope
from ascendql.emit.report.words import MAX_TEXT
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import file_pattern, identifier
from ascendql.engine.run import Loader, Settings, Sink, query_loader
from ascendql.engine.session import Connection
from ascendql.loaders import NO_ROWS, rows_loader, threshold_loaders
from ascendql.options import Resources
from ascendql.result.catalog import table_folder
from ascendql.result.manifest import Manifest
from ascendql.result.stages import (
    count_rows,
    has_few_rows,
    run_on_result,
    small_table_loaders,
    stages_at_once,
    table_loaders,
)

# The page calls each by its name without `report_`. Its rows arrive sorted by their columns, from the left.
STAGES = (
    *("report_ranks", "report_steps", "report_cells", "report_jobs", "report_heat", "report_links", "report_groups"),
    *("report_cards", "report_kernels", "report_pipes", "report_parts", "report_block_cards"),
    *("report_slices", "report_path", "report_path_parts", "report_idle", "report_gaps"),
    *("report_calls", "report_transports", "report_peaks", "report_memory", "report_holders"),
    *("report_quality", "report_captures", "step_kinds", "stage_blocks"),
)
_OF_DETAILED_CAPTURES = (
    *("kernels", "kernel_counters", "kernel_parts", "blocks", "layers", "ledger", "idle_gaps"),
    *("comm_ops", "comm_traffic", "memory_samples", "memory_peaks", "memory_holders"),
)


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def table_of(records: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> Table:
    return Table(columns, [[record[column] for column in columns] for record in records])


def select_captures(out: Path, table: str, captures: Iterable[str]) -> str:
    files = ", ".join(file_pattern(table_folder(out, table) / f"{capture}.parquet") for capture in captures)
    return f"FROM read_parquet([{files}], hive_partitioning = false)"


def read_tables(
    out: Path, manifest: Manifest, graph: Graph, scope: Scope, scratch: Path, resources: Resources
) -> dict[str, Table]:
    found = {name: Table((), ()) for name in STAGES}

    def fetch(name: str, cursor: Connection) -> None:
        columns = graph[name].columns
        shown = ", ".join(f"{_for_page(column, kind)} AS {identifier(column)}" for column, kind in columns.items())
        found[name] = Table(list(columns), cursor.execute(f"SELECT {shown} FROM {name} ORDER BY ALL").fetchall())

    sinks = [Sink(f"report/{name}", (name,), partial(fetch, name), if_rows=True) for name in STAGES]
    settings = Settings(workers=stages_at_once(resources), few_rows=has_few_rows(manifest.captures))
    run_on_result(graph, _loaders(out, manifest, graph, scope), sinks, scratch, resources, settings)
    return {name.removeprefix("report_"): table for name, table in found.items()}


def _loaders(out: Path, manifest: Manifest, graph: Graph, scope: Scope) -> dict[str, Loader]:
    """A table that is empty, or of no use here, is not opened, and the stages that it drives are skipped."""
    loaders = table_loaders(out, manifest.tables) | threshold_loaders(manifest.options["overrides"])
    loaders |= small_table_loaders(out, graph, manifest.tables, count_rows(manifest.captures), len(manifest.captures))
    for table in _OF_DETAILED_CAPTURES:
        is_read = bool(scope.captures) and loaders[table] is not NO_ROWS
        loaders[table] = query_loader(select_captures(out, table, scope.captures), view=True) if is_read else NO_ROWS
    if len(scope.listed) < 2:
        loaders["jobs"] = NO_ROWS
    devices = (
        {"device": number, "capture_id": key[0], "device_id": key[1], "is_detailed": int(key in scope.detailed)}
        for key, number in scope.numbers.items()
    )
    return loaders | {"report_devices": rows_loader(devices), "top_choices": rows_loader([{"group_by": "block"}])}


def _for_page(column: str, kind: str) -> str:
    """JSON has no infinity, and neither a long text nor needless digits may swell the page."""
    value = identifier(column)
    if kind == "VARCHAR":
        half = MAX_TEXT // 2 if column == "message" else 200
        return f"if(length({value}) > {2 * half}, left({value}, {half}) || '…' || right({value}, {half}), {value})"
    if kind == "HUGEINT" or (kind == "DOUBLE" and column.endswith("_ns") and column != "bytes_per_ns"):
        return f"TRY_CAST({value} AS BIGINT)"
    return f"if(isfinite({value}), round({value}, 5), NULL)" if kind == "DOUBLE" else value
