"""After the units: the stages that run once, over the Parquet of all captures."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from ascendql.emit.parquet import parquet_sink, write_parquet
from ascendql.emit.target import Target
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import Columns, identifier, literal
from ascendql.engine.run import Settings, Sink
from ascendql.engine.schedule import run_concurrently
from ascendql.engine.session import Connection, usable_cores
from ascendql.engine.stage import Stage
from ascendql.fanout.late import run_late_stages
from ascendql.fanout.machine import machine
from ascendql.library import ACROSS_CAPTURES, AFTER_JOB, PER_CAPTURE
from ascendql.loaders import option_loaders
from ascendql.options import Options, Resources
from ascendql.result.catalog import select_table
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging, list_files
from ascendql.result.stages import (
    STAGES_AT_ONCE,
    count_rows,
    has_few_rows,
    longest_table,
    run_on_result,
    small_table_loaders,
    stages_at_once,
    table_loaders,
)

_ALL = "all"
# Without --memory-limit. The calls of all ranks spill beyond it, so memory grows with the cores but not with the job.
_LEAST_MEMORY, _BYTES_PER_CORE = 10**9, 5 * 10**8
# A further thread slows a small query down, so each must have this many rows of the longest table to work on.
_ROWS_PER_THREAD = 100_000


def analyze_across(
    graph: Graph,
    entries: list[CaptureEntry],
    options: Options,
    resources: Resources,
    place: Staging,
    also: Mapping[int, Sink] | None = None,
) -> dict[str, float]:
    """Complete the new result, and the row counts of `entries`; return the seconds that each stage took.

    `also` gives a further sink for some phases.
    """
    most_rows = longest_table(entries)
    share = share_across(resources, most_rows, *machine())
    is_chain = len(entries) > 1 and most_rows >= _ROWS_PER_THREAD
    settings = Settings(workers=stages_at_once(resources), is_chain=is_chain, few_rows=has_few_rows(entries))
    analysed = {entry.capture_id: entry for entry in entries if entry.status != "failed"}
    seconds: dict[str, float] = {}
    # Written aside: stages still read these tables, and a file that was kept is a link into the present result.
    aside = Target(place.scratch / "across", _ALL, graph, options)
    for phase in sorted({ACROSS_CAPTURES, AFTER_JOB, *(stage.phase for stage in graph.public())} - {PER_CAPTURE}):
        late = [stage for stage in graph.public(phase) if stage.is_late]
        for entry in analysed.values() if late else ():
            run_late_stages(graph, late, entry, options, share, place)
        stored = [stage.name for stage in graph.public() if stage.phase < phase or stage in late]
        loaders = table_loaders(place.new, stored) | option_loaders(options)
        loaders |= small_table_loaders(place.new, graph, stored, count_rows(entries) | aside.row_counts, len(analysed))
        sinks = [*_sinks(aside, phase, analysed, place), *([also[phase]] if also and phase in also else [])]
        seconds |= run_on_result(graph, loaders, sinks, place.scratch, share, settings)
        place.take(aside.folder, list_files(aside.folder))
    return seconds


def share_across(resources: Resources, most_rows: int, cores: int, memory: int) -> Resources:
    """What the stages across captures may take on a machine, if the longest table has `most_rows`."""
    threads = min(resources.threads or cores, STAGES_AT_ONCE + most_rows // _ROWS_PER_THREAD)
    default = max(_LEAST_MEMORY, min(threads * _BYTES_PER_CORE, memory // 2))
    return Resources(resources.memory_limit or default, threads)


def _sinks(target: Target, phase: int, entries: Mapping[str, CaptureEntry], place: Staging) -> Iterator[Sink]:
    for stage in (stage for stage in target.graph if stage.phase == phase and not stage.is_late):
        if table := stage.header.replaces:
            replace = partial(_replace_rows, target, stage, target.graph[table], entries, place)
            yield Sink(f"parquet/{table}", (stage.name, table), replace, if_rows=True)
        elif stage.public and stage.header.per_capture_files:
            yield Sink(f"parquet/{stage.name}", (stage.name,), partial(_write_per_capture, target, stage, entries))
        elif stage.public:
            yield parquet_sink(target, stage)


def _write_per_capture(target: Target, stage: Stage, entries: Mapping[str, CaptureEntry], cursor: Connection) -> None:
    with _rows_by_capture(cursor, stage, stage.columns, list(entries)) as queries:
        _write_files(target, stage, entries, queries, cursor)


def _replace_rows(
    target: Target, stage: Stage, table: Stage, entries: Mapping[str, CaptureEntry], place: Staging, cursor: Connection
) -> None:
    """Write again each file of `table` in which the rows of `stage` change something."""
    new, columns = identifier(stage.name), ", ".join(map(identifier, table.columns))
    key = ", ".join(map(identifier, sorted({"capture_id", *stage.header.replaces_by})))
    changed = cursor.execute(
        f"SELECT DISTINCT capture_id FROM (SELECT {columns} FROM {new} "
        f"EXCEPT SELECT {columns} FROM {identifier(table.name)} SEMI JOIN {new} USING ({key}))"
    ).fetchall()
    with _rows_by_capture(cursor, stage, table.columns, [capture_id for (capture_id,) in changed]) as queries:
        merged = {
            capture_id: f"FROM ({select_table(place.new, table.name, capture_id)}) ANTI JOIN ({rows}) USING ({key}) "
            f"UNION ALL {rows}"
            for capture_id, rows in queries.items()
        }
        _write_files(target, table, entries, merged, cursor)


@contextmanager
def _rows_by_capture(
    cursor: Connection, stage: Stage, columns: Columns, capture_ids: list[str]
) -> Iterator[dict[str, str]]:
    """A query for each capture's rows of `stage`. They are sorted by a number, so that none scans the others' rows."""
    if not capture_ids:
        yield {}
        return
    table, listed = identifier(f"{stage.name} by capture"), ", ".join(map(literal, capture_ids))
    typed = ", ".join(f"{identifier(name)}::{kind} AS {identifier(name)}" for name, kind in columns.items())
    cursor.execute(
        f"CREATE TABLE {table} AS SELECT {typed}, _file "
        f"FROM (SELECT *, row_number() OVER () AS _row FROM {identifier(stage.name)}) "
        f"JOIN unnest([{listed}]) WITH ORDINALITY AS c (capture_id, _file) USING (capture_id) ORDER BY _file, _row"
    )
    yield {
        capture_id: f"SELECT * EXCLUDE (_file) FROM {table} WHERE _file = {number}"
        for number, capture_id in enumerate(capture_ids, 1)
    }
    cursor.execute(f"DROP TABLE {table}")


def _write_files(
    target: Target, table: Stage, entries: Mapping[str, CaptureEntry], queries: Mapping[str, str], cursor: Connection
) -> None:
    """DuckDB writes a small file on one core, so several are written at once."""
    name = target.graph.stored_name(table.name)

    def write(capture_id: str, writer: Connection) -> None:
        path = target.file("parquet", name, f"{capture_id}.parquet")
        entries[capture_id].row_counts[name] = write_parquet(writer, table, queries[capture_id], path)

    run_concurrently(cursor, dict.fromkeys(queries, ()), write, max(1, min(usable_cores(cursor), len(queries))))
