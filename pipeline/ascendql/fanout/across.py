"""After the units: the tables across captures, and what those add to the captures' own tables."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ascendql.emit.parquet import parquet_sinks, write_parquet
from ascendql.emit.target import Target
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import identifier, literal
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection
from ascendql.library import ACROSS_CAPTURES, PER_CAPTURE
from ascendql.loaders import option_loaders
from ascendql.options import Options, Resources
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging, list_files
from ascendql.result.stages import empty_table_loaders, run_on_result, table_loaders

_ALL = "all"
# Without --memory-limit. The calls of all ranks spill beyond it, so memory does not grow with the job.
_DEFAULT_MEMORY = 10**9
_DEFAULT_THREADS = 4


def analyze_across(
    graph: Graph,
    entries: list[CaptureEntry],
    options: Options,
    resources: Resources,
    place: Staging,
    also: Sequence[Sink] = (),
) -> dict[str, float]:
    """Complete the new result; return the seconds that each stage took."""
    tables = [stage.name for stage in graph.public(PER_CAPTURE)]
    loaders = table_loaders(place.new, tables) | empty_table_loaders(graph, entries)
    loaders |= option_loaders(options)
    # Written aside: stages still read these tables, and a file that was kept is a link into the present result.
    aside = Target(place.scratch / "across", _ALL, graph, options)
    sinks = [
        *parquet_sinks(aside, ACROSS_CAPTURES),
        Sink("parquet/captures", ("captures", "job_devices"), partial(_write_job_ids, aside)),
        Sink("parquet/findings", ("job_findings",), partial(_write_findings, aside), if_rows=True),
        *also,
    ]
    threads = resources.threads or min(os.cpu_count() or 1, _DEFAULT_THREADS)
    share = Resources(resources.memory_limit or _DEFAULT_MEMORY, threads)
    seconds = run_on_result(graph, loaders, sinks, place.scratch, share)
    place.take(aside.folder, list_files(aside.folder))
    return seconds


def _write_job_ids(target: Target, cursor: Connection) -> None:
    """Write again each file of `captures` whose job has changed."""
    cursor.execute(
        "CREATE TEMP TABLE moved AS SELECT DISTINCT c.* REPLACE (j.job_id AS job_id) FROM captures AS c "
        "JOIN job_devices AS j ON c.capture_id = j.capture_id AND c.job_id IS DISTINCT FROM j.job_id"
    )
    for (capture,) in cursor.execute("SELECT capture_id FROM moved").fetchall():
        query = f"FROM moved WHERE capture_id = {literal(capture)}"
        write_parquet(cursor, target.graph["captures"], query, _file(target, "captures", capture))


def _write_findings(target: Target, cursor: Connection) -> None:
    findings = target.graph["findings"]
    columns = ", ".join(map(identifier, findings.columns))
    write_parquet(cursor, findings, f"SELECT {columns} FROM job_findings", _file(target, "findings", _ALL))


def _file(target: Target, table: str, name: str) -> Path:
    return target.file("parquet", table, f"{name}.parquet")
