"""Users' stages that are written for one capture and read its findings, which exist only once the job is analysed."""

from collections.abc import Sequence
from functools import partial

from ascendql.emit.parquet import parquet_sink
from ascendql.emit.target import Target
from ascendql.engine.graph import Graph
from ascendql.engine.quoting import Columns, literal
from ascendql.engine.run import Settings, query_loader
from ascendql.engine.stage import Stage
from ascendql.errors import StageError
from ascendql.loaders import option_loaders
from ascendql.options import Options, Resources
from ascendql.result.catalog import select_table
from ascendql.result.manifest import CaptureEntry
from ascendql.result.publish import Staging, list_files
from ascendql.result.stages import run_on_result


def run_late_stages(
    graph: Graph, stages: Sequence[Stage], entry: CaptureEntry, options: Options, resources: Resources, place: Staging
) -> None:
    """Write the capture's file of each stage, from that capture's Parquet alone."""
    stored = [stage.name for stage in graph.public() if stage.phase < stages[0].phase]
    loaders = {table: query_loader(select_table(place.new, table, entry.capture_id), view=True) for table in stored}
    loaders |= option_loaders(options)
    for stage in stages:
        if any(
            s.is_source and s.name not in loaders and not s.default_rows for s in graph.needed([stage.name], loaders)
        ):
            raise StageError(
                f"{stage.path}: a stage that reads findings or check_status runs on the Parquet files, so it "
                "cannot read a private table of the capture too. Select what it needs in a public stage of its own."
            )
    target = Target(place.scratch / "late", entry.capture_id, graph, options)
    stamp = partial(_stamp, entry.capture_id, select_table(place.new, "devices", entry.capture_id))
    sinks = [parquet_sink(target, stage) for stage in stages]
    run_on_result(graph, loaders, sinks, place.scratch, resources, Settings(stamp))
    entry.row_counts.update(target.row_counts)
    place.take(target.folder, list_files(target.folder))


def _stamp(capture_id: str, devices: str, name: str, columns: Columns) -> str:
    """The SQL of `capture_id` or `rank`. A row without a device has the capture's rank, if there is just one."""
    if name == "capture_id":
        return literal(capture_id)
    own = "WHERE known_id = device_id" if "device_id" in columns else ""
    ranks = f"SELECT device_id AS known_id, rank FROM ({devices})"
    return f"(SELECT min(rank) FROM ({ranks}) {own} HAVING min(rank) = max(rank))"
