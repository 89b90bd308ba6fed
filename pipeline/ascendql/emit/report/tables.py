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
from ascendql.result.diagnosis import Diagnosis, read_diagnosis
from ascendql.result.manifest import Manifest
from ascendql.result.rows import given_rows
from ascendql.result.stages import run_on_result, table_loaders
from ascendql.summary import Device

MAX_SAMPLE = 16
SAMPLED = ("kernels", "idle_gaps", "comm_ops", "comm_traffic")
_NO_ROWS = Loader(lambda cursor, stage: False)
_DIAGNOSIS = ("findings", "check_status", "devices", "kernels")


def sample_captures(ordered: Iterable[str]) -> list[str]:
    """Captures spread evenly over the ranks, so that the report of a large job takes no longer than that of a few."""
    captures = list(dict.fromkeys(ordered))
    size = min(len(captures), MAX_SAMPLE)
    return [captures[number * len(captures) // size] for number in range(size)]


def result_loaders(
    out: Path, manifest: Manifest, graph: Graph, devices: Sequence[Device], sample: Sequence[str]
) -> dict[str, Loader]:
    """A table that is empty, or of no use here, is not opened, and the stages that it drives are skipped."""
    loaders = table_loaders(out, manifest.tables)
    for table in SAMPLED:
        files = ", ".join(file_pattern(out / "parquet" / table / f"{capture}.parquet") for capture in sample)
        loaders[table] = query_loader(f"FROM read_parquet([{files}], hive_partitioning = false)", view=True)
    filled = {table for entry in manifest.captures for table, count in entry.row_counts.items() if count}
    unused = [stage.name for stage in graph.public(PER_CAPTURE) if stage.name not in filled]
    unused += ["launches"] if len(devices) > 1 else ["launches", "jobs"]
    lacks_types = any(device.figures["is_approximate"] for device in devices)
    grouping = given_rows("top_choices", [{"group_by": "name" if lacks_types else "type"}])
    return loaders | dict.fromkeys(unused, _NO_ROWS) | grouping


def read_stages(
    graph: Graph, loaders: Mapping[str, Loader], stages: Sequence[str], scratch: Path, resources: Resources
) -> tuple[Diagnosis, dict[str, Sequence[Row]]]:
    """The diagnosis, and the rows of each stage by their `position`."""
    found: dict[str, Sequence[Row]] = dict.fromkeys(stages, ())
    diagnoses: list[Diagnosis] = []

    def read(stage: str, cursor: Connection) -> None:
        found[stage] = records(cursor, f"FROM {identifier(stage)} ORDER BY position")

    sinks = [Sink(f"report/{stage}", (stage,), partial(read, stage), if_rows=True) for stage in stages]
    sinks.append(Sink("report/diagnosis", _DIAGNOSIS, lambda cursor: diagnoses.append(read_diagnosis(cursor))))
    run_on_result(graph, loaders, sinks, scratch, resources)
    return diagnoses[0], found
