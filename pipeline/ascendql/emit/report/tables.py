"""Runs the report's stages over a result."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from ascendql.emit.report.page import Row
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import file_pattern, identifier
from ascendql.engine.run import Loader, Sink, query_loader
from ascendql.engine.session import Connection, records
from ascendql.library import PER_CAPTURE
from ascendql.options import Resources
from ascendql.result.manifest import Manifest
from ascendql.result.stages import run_on_result, table_loaders

MAX_SAMPLE = 16
SAMPLED = ("kernels", "idle_gaps", "comm_ops", "comm_traffic")
NO_ROWS = Loader(lambda cursor, stage: False)


def sample_captures(ordered: Iterable[str]) -> list[str]:
    """Captures spread evenly over the ranks, so that the report of a large job takes no longer than that of a few."""
    captures = list(dict.fromkeys(ordered))
    size = min(len(captures), MAX_SAMPLE)
    return [captures[number * len(captures) // size] for number in range(size)]


def result_loaders(out: Path, manifest: Manifest, graph: Graph, sample: Sequence[str]) -> dict[str, Loader]:
    loaders = table_loaders(out, manifest.tables)
    for table in SAMPLED:
        files = ", ".join(file_pattern(out / "parquet" / table / f"{capture}.parquet") for capture in sample)
        loaders[table] = query_loader(f"FROM read_parquet([{files}], hive_partitioning = false)", view=True)
    filled = {table for entry in manifest.captures for table, count in entry.row_counts.items() if count}
    return loaders | {stage.name: NO_ROWS for stage in graph.public(PER_CAPTURE) if stage.name not in filled}


def read_stages(
    graph: Graph, loaders: Mapping[str, Loader], stages: Sequence[str], scratch: Path, resources: Resources
) -> dict[str, Sequence[Row]]:
    """The rows of each stage, by their `position`."""
    found: dict[str, Sequence[Row]] = dict.fromkeys(stages, ())

    def read(stage: str, cursor: Connection) -> None:
        found[stage] = records(cursor, f"FROM {identifier(stage)} ORDER BY position")

    sinks = [Sink(f"report/{stage}", (stage,), partial(read, stage), if_rows=True) for stage in stages]
    run_on_result(graph, loaders, sinks, scratch, resources)
    return found
