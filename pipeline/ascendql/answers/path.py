"""The critical path of a job's steps."""

import os
from pathlib import Path

from ascendql.answers.replays import replay_loaders
from ascendql.engine.session import records
from ascendql.result.connection import open_views
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows

_ORDER = "ORDER BY job_id, step_id, position"


def critical_path(out: str | os.PathLike[str], step: int | None = None) -> list[Row]:
    """Rows like those of the table `critical_path`: for `step`, which may be any, or for the steps that it holds."""
    folder = Path(out)
    if "critical_path" in read_manifest(folder).tables:
        with open_views(folder, ["critical_path", "jobs"]) as connection:
            rows = records(
                connection, f"FROM critical_path {'' if step is None else f'WHERE step_id = {step:d}'} {_ORDER}"
            )
            if {row["job_id"] for row in rows} == {job["job_id"] for job in records(connection, "FROM jobs")}:
                return rows
    loaders = replay_loaders(folder, [] if step is None else [step], {"replay_step_work": 1e18})
    return fetch_rows(loaders, {"critical_path": f"FROM critical_path {_ORDER}"})["critical_path"]
