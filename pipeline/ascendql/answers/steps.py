"""The kinds of step and the step lookup, over a result."""

from pathlib import Path

from ascendql.loaders import rows_loader
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, recorded_loaders, table_loaders

KIND_COLUMNS = ("job_id", "kind", "count", "tokens", "p50_ns", "p99_ns", "gap_ns", "replayed_share")


def look_up_step(out: Path, model_id: int | None, index_id: int | None, iter_id: int | None) -> list[Row]:
    """One answer per device, for a model's iteration or for an `iter_id`. An absent iteration gives empty lists."""
    read_manifest(out)
    loaders = table_loaders(out, ("devices", "iterations"))
    loaders["step_question"] = rows_loader([{"model_id": model_id, "index_id": index_id, "iter_id": iter_id}])
    return fetch_rows(loaders, {"step_lookups": "FROM step_lookups"})["step_lookups"]


def step_kinds(out: Path) -> list[Row]:
    """One row per job and kind of step. In a result that is older than the kinds, all steps are of the kind NULL."""
    query = "FROM step_kinds ORDER BY job_id, kind"
    return fetch_rows(recorded_loaders(out, ("steps", "captures")), {"step_kinds": query})["step_kinds"]


def first_steps(out: Path, limit: int) -> tuple[list[Row], int]:
    """Rows of `steps`, device by device, and how many there are in all."""
    query = (
        f"SELECT *, count(*) OVER () AS count FROM steps ORDER BY rank, capture_id, device_id, end_ns LIMIT {limit:d}"
    )
    steps = fetch_rows(recorded_loaders(out, ["steps"]), {"steps": query})["steps"]
    return steps, steps[0]["count"] if steps else 0
