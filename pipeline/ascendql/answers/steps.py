"""The step lookup over a result."""

from pathlib import Path

from ascendql.loaders import rows_loader
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, table_loaders


def look_up_step(out: Path, model_id: int | None, index_id: int | None, iter_id: int | None) -> list[Row]:
    """One answer per device, for a model's iteration or for an `iter_id`. An absent iteration gives empty lists."""
    read_manifest(out)
    loaders = table_loaders(out, ("devices", "iterations"))
    loaders["step_question"] = rows_loader([{"model_id": model_id, "index_id": index_id, "iter_id": iter_id}])
    return fetch_rows(loaders, {"step_lookups": "FROM step_lookups"})["step_lookups"]
