"""After the units: the stages that run once, over the Parquet of all captures."""

from collections.abc import Iterator, Mapping
from functools import partial

from ascendql.emit.parquet import parquet_sink, write_parquet
from ascendql.emit.target import Target
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.fanout.late import run_late_stages
from ascendql.library import ACROSS_CAPTURES, AFTER_JOB, PER_CAPTURE
from ascendql.loaders import option_loaders
from ascendql.options import Options, Resources
from ascendql.result.catalog import select_table
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging, list_files
from ascendql.result.stages import empty_table_loaders, run_on_result, table_loaders

_ALL = "all"
# Without --memory-limit. The calls of all ranks spill beyond it, so memory does not grow with the job.
_DEFAULT_MEMORY = 10**9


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
    share = Resources(resources.memory_limit or _DEFAULT_MEMORY, resources.threads)
    analysed = {entry.capture_id: entry for entry in entries if entry.status != "failed"}
    seconds: dict[str, float] = {}
    for phase in sorted({ACROSS_CAPTURES, AFTER_JOB, *(stage.phase for stage in graph.public())} - {PER_CAPTURE}):
        late = [stage for stage in graph.public(phase) if stage.is_late]
        for entry in analysed.values() if late else ():
            run_late_stages(graph, late, entry, options, share, place)
        stored = [stage.name for stage in graph.public() if stage.phase < phase or stage in late]
        loaders = table_loaders(place.new, stored) | empty_table_loaders(graph, entries) | option_loaders(options)
        # Written aside: stages still read these tables, and a file that was kept is a link into the present result.
        aside = Target(place.scratch / "across", _ALL, graph, options)
        sinks = [*_sinks(aside, phase, analysed, place), *([also[phase]] if also and phase in also else [])]
        seconds |= run_on_result(graph, loaders, sinks, place.scratch, share)
        place.take(aside.folder, list_files(aside.folder))
    return seconds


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
    for capture_id, rows in _rows_by_capture(cursor, stage, list(entries)):
        _write(target, stage, entries[capture_id], rows, cursor)


def _replace_rows(
    target: Target, stage: Stage, table: Stage, entries: Mapping[str, CaptureEntry], place: Staging, cursor: Connection
) -> None:
    """Write again each file of `table` in which the rows of `stage` change something."""
    new, columns = identifier(stage.name), ", ".join(map(identifier, table.columns))
    key = ", ".join(map(identifier, {"capture_id", *stage.header.replaces_by}))
    changed = cursor.execute(
        f"SELECT DISTINCT capture_id FROM (SELECT {columns} FROM {new} "
        f"EXCEPT SELECT {columns} FROM {identifier(table.name)} SEMI JOIN {new} USING ({key}))"
    ).fetchall()
    typed = ", ".join(f"{identifier(name)}::{kind} AS {identifier(name)}" for name, kind in table.columns.items())
    for capture_id, rows in _rows_by_capture(cursor, stage, [capture_id for (capture_id,) in changed]):
        kept = f"FROM ({select_table(place.new, table.name, capture_id)}) ANTI JOIN ({rows}) USING ({key})"
        _write(target, table, entries[capture_id], f"{kept} UNION ALL SELECT {typed} FROM ({rows})", cursor)


def _rows_by_capture(cursor: Connection, stage: Stage, capture_ids: list[str]) -> Iterator[tuple[str, str]]:
    """A query for each capture's rows of `stage`. They are sorted by a number, so that none scans the others' rows."""
    if not capture_ids:
        return
    listed = f"[{', '.join(map(literal, capture_ids))}]"
    cursor.execute(
        f"CREATE OR REPLACE TEMP TABLE by_capture AS SELECT * EXCLUDE (_row) "
        f"FROM (SELECT *, row_number() OVER () AS _row FROM {identifier(stage.name)}) "
        f"JOIN unnest({listed}) WITH ORDINALITY AS c (capture_id, _file) USING (capture_id) ORDER BY _file, _row"
    )
    for number, capture_id in enumerate(capture_ids, 1):
        yield capture_id, f"SELECT * EXCLUDE (_file) FROM by_capture WHERE _file = {number}"


def _write(target: Target, table: Stage, entry: CaptureEntry, query: str, cursor: Connection) -> None:
    name = target.graph.stored_name(table.name)
    path = target.file("parquet", name, f"{entry.capture_id}.parquet")
    entry.row_counts[name] = write_parquet(cursor, table, query, path)
