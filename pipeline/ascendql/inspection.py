"""`ascendql inspect`: run any stages for some captures, and keep their rows for one query."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from ascendql.analysis import analyze_captures, plan_units
from ascendql.capture.find import find_captures
from ascendql.emit.parquet import parquet_sinks
from ascendql.emit.target import Target
from ascendql.engine.graph import Graph
from ascendql.engine.macros import called_names, missing_macros
from ascendql.engine.quoting import identifier, literal, select_rows
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, create_empty, explain_shortage, open_database
from ascendql.errors import AscendqlError
from ascendql.fanout.across import analyze_across
from ascendql.library import PER_CAPTURE, load_graph
from ascendql.options import Options, Resources
from ascendql.progress import Watcher
from ascendql.result.catalog import select_table
from ascendql.result.publish import staging
from ascendql.result_marks import is_result
from ascendql.thresholds import THRESHOLD_VALUES, threshold_rows


def all_rows_query(graph: Graph, stage: str) -> str:
    if stage not in graph.stages:
        guess = "".join(f" Did you mean {other}?" for other in get_close_matches(stage.lower(), graph.stages, n=1))
        raise AscendqlError(f"there is no stage {stage!r}.{guess} `ascendql stages --all` lists them.")
    key = ", ".join(map(identifier, graph[stage].header.grain))
    return f"FROM {stage} ORDER BY {key}" if key else f"FROM {stage}"


@contextmanager
def open_stages(
    path: Path, sql: str, options: Options, resources: Resources, watcher: Watcher, prefer_raw: bool = False
) -> Iterator[tuple[Connection, list[str]]]:
    """A connection with every stage and macro that `sql` names, and the errors of captures that could not be read.

    If there are several captures at `path`, a per-capture stage that lacks `capture_id` gets it as its first column.
    """
    if is_result(path):
        raise AscendqlError(
            f"{path} is a result, which keeps only the public tables: `ascendql query` reads those. "
            "Give inspect the capture."
        )
    graph, captures = load_graph(options.stages), find_captures([path], prefer_raw)
    named = sorted(set(re.findall(r"[\w$]+", sql.lower())).intersection(graph.stages) - {THRESHOLD_VALUES})
    # A later phase corrects some per-capture tables, such as the ledger. These are shown as a result would hold them.
    corrected = {stage.header.replaces for stage in graph}
    final = [name for name in named if graph[name].public and (graph[name].phase > PER_CAPTURE or name in corrected)]
    by_phase: dict[int, list[str]] = {}
    for name in named:
        if name not in final:
            by_phase.setdefault(graph[name].phase, []).append(name)
    own = by_phase.pop(PER_CAPTURE, [])
    with (
        tempfile.TemporaryDirectory(prefix="ascendql-") as folder,
        explain_shortage(Path(folder)),
        staging(Path(folder) / "out", []) as place,
    ):
        sinks = partial(_capture_sinks, own, with_parquet=own != named)
        units = [replace(unit, sinks=sinks) for unit in plan_units(captures, graph, options, resources, place.scratch)]
        entries = analyze_captures(units, {}, resources, place, watcher)
        files = {phase: place.scratch / f"phase{phase}.duckdb" for phase in by_phase}
        if own != named:
            keeps = {phase: _keep(tables, files[phase]) for phase, tables in by_phase.items()}
            analyze_across(graph, entries, options, resources, place, keeps)
        with open_database(place.scratch, resources.memory_limit, resources.threads) as connection:
            for name in final:
                connection.execute(f"CREATE VIEW {identifier(name)} AS {select_table(place.new, name)}")
            for name in named:
                front = {"capture_id": "VARCHAR"} if name in own and len(entries) > 1 else {}
                create_empty(connection, name, front | graph[name].columns)
            for entry in entries:
                if entry.status != "failed":
                    label = entry.capture_id if len(entries) > 1 else None
                    _gather(connection, graph, own, place.new / f"{entry.capture_id}.duckdb", label)
            for phase, tables in by_phase.items():
                _gather(connection, graph, tables, files[phase])
            values = select_rows(graph[THRESHOLD_VALUES].columns, threshold_rows(dict(options.overrides)))
            connection.execute(f"CREATE TABLE {THRESHOLD_VALUES} AS {values}")
            for statement in missing_macros(graph.macros, called_names(sql), set()):
                connection.execute(statement)
            yield connection, [error for entry in entries for error in entry.errors]


def _capture_sinks(tables: Sequence[str], target: Target, with_parquet: bool) -> list[Sink]:
    keep = _keep(tables, target.file(f"{target.capture_id}.duckdb"))
    return [keep, *(parquet_sinks(target, PER_CAPTURE) if with_parquet else [])]


def _keep(tables: Sequence[str], file: Path) -> Sink:
    """Copies tables into a DuckDB file. Parquet would change some types of private stages, such as HUGEINT."""

    def copy(cursor: Connection) -> None:
        cursor.execute(f"ATTACH {literal(file)} AS kept")
        for name in map(identifier, tables):
            cursor.execute(f"CREATE TABLE kept.{name} AS FROM {name}")
        cursor.execute("DETACH kept")

    return Sink("inspect/keep", tuple(tables), copy)


def _gather(
    connection: Connection, graph: Graph, tables: Sequence[str], file: Path, capture_id: str | None = None
) -> None:
    connection.execute(f"ATTACH {literal(file)} AS kept (READ_ONLY)")
    for name in tables:
        lacks_id = capture_id is not None and "capture_id" not in graph[name].columns
        front = f"{literal(str(capture_id))} AS capture_id, " if lacks_id else ""
        connection.execute(f"INSERT INTO {identifier(name)} BY NAME SELECT {front}* FROM kept.{identifier(name)}")
    connection.execute("DETACH kept")
