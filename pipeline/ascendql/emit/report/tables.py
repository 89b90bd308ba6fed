"""Runs the report's stages over a result."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ascendql.answers.diagnosis import DIAGNOSIS_TABLES, Diagnosis, read_diagnosis
from ascendql.answers.summary import Device
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import file_pattern, identifier
from ascendql.engine.run import Loader, Sink, query_loader
from ascendql.loaders import NO_ROWS, rows_loader, threshold_loaders
from ascendql.options import Resources
from ascendql.result.manifest import Manifest
from ascendql.result.stages import Row, empty_table_loaders, row_sinks, run_on_result, table_loaders

MAX_SAMPLE = 16
SAMPLED = ("kernels", "ledger", "comm_ops", "comm_traffic")


def sample_captures(ordered: Iterable[str]) -> list[str]:
    """Captures spread evenly over the ranks, so that the report of a large job takes no longer than that of a few."""
    captures = list(dict.fromkeys(ordered))
    size = min(len(captures), MAX_SAMPLE)
    return [captures[number * len(captures) // size] for number in range(size)]


def result_loaders(
    out: Path, manifest: Manifest, graph: Graph, devices: Sequence[Device], sample: Sequence[str]
) -> dict[str, Loader]:
    """A table that is empty, or of no use here, is not opened, and the stages that it drives are skipped."""
    loaders = table_loaders(out, manifest.tables) | threshold_loaders(manifest.options["overrides"])
    for table in SAMPLED:
        files = ", ".join(file_pattern(out / "parquet" / table / f"{capture}.parquet") for capture in sample)
        loaders[table] = query_loader(f"FROM read_parquet([{files}], hive_partitioning = false)", view=True)
    loaders |= empty_table_loaders(graph, manifest.captures)
    loaders |= dict.fromkeys(["launches"] if len(devices) > 1 else ["launches", "jobs"], NO_ROWS)
    lacks_types = any(device.figures["is_approximate"] for device in devices)
    return loaders | {"top_choices": rows_loader([{"group_by": "name" if lacks_types else "type"}])}


def read_stages(
    graph: Graph, loaders: Mapping[str, Loader], stages: Sequence[str], scratch: Path, resources: Resources
) -> tuple[Diagnosis, dict[str, list[Row]]]:
    """The diagnosis, and the rows of each stage by their `position`."""
    sinks, found = row_sinks({stage: f"FROM {identifier(stage)} ORDER BY position" for stage in stages}, if_rows=True)
    diagnoses: list[Diagnosis] = []
    sinks.append(Sink("report/diagnosis", DIAGNOSIS_TABLES, lambda cursor: diagnoses.append(read_diagnosis(cursor))))
    run_on_result(graph, loaders, sinks, scratch, resources)
    return diagnoses[0], found
