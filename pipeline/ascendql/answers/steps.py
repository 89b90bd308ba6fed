"""The kinds of step and the step lookup, over a result."""

from pathlib import Path

from ascendql.answers.roster import condition
from ascendql.answers.selection import Selection
from ascendql.engine.run import Loader, query_loader
from ascendql.loaders import rows_loader
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, recorded_loaders, select_recorded, table_loaders

KIND_COLUMNS = ("job_id", "kind", "count", "tokens", "p50_ns", "p99_ns", "gap_ns", "replayed_share")


def look_up_step(out: Path, model_id: int | None, index_id: int | None, iter_id: int | None) -> list[Row]:
    """One answer per device, for a model's iteration or for an `iter_id`. An absent iteration gives empty lists."""
    read_manifest(out)
    loaders = table_loaders(out, ("devices", "iterations"))
    loaders["step_question"] = rows_loader([{"model_id": model_id, "index_id": index_id, "iter_id": iter_id}])
    return fetch_rows(loaders, {"step_lookups": "FROM step_lookups"})["step_lookups"]


def step_kinds(out: Path, selection: Selection | None = None) -> list[Row]:
    """One row per job and kind of step. In a result that is older than the kinds, all steps are of the kind NULL."""
    query = "FROM step_kinds ORDER BY job_id, kind"
    return fetch_rows(_chosen_steps(out, selection), {"step_kinds": query})["step_kinds"]


def step_parts(out: Path, selection: Selection | None = None) -> list[Row]:
    """One row per job and step, with the mean times of the selected devices."""
    query = "FROM step_parts ORDER BY job_id, step_id"
    return fetch_rows(_chosen_steps(out, selection), {"step_parts": query})["step_parts"]


def _chosen_steps(out: Path, selection: Selection | None) -> dict[str, Loader]:
    steps = f"FROM ({select_recorded(out, read_manifest(out), 'steps')}) WHERE {condition(selection or Selection())}"
    return recorded_loaders(out, ("captures", "step_overall")) | {"steps": query_loader(steps, view=True)}
