"""How long a job would take if some of its work were faster or slower."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from ascendql.answers.replays import NEEDS_HOST, NEEDS_TASKS, replay_loaders
from ascendql.engine.run import Loader, query_loader
from ascendql.engine.session import scalar
from ascendql.errors import AscendqlError
from ascendql.loaders import NO_ROWS
from ascendql.result.catalog import select_table
from ascendql.result.connection import open_views
from ascendql.result.stages import Row, fetch_rows

# Beyond a million kernels and calls the graph would take several GB, so typical steps stand for the rest.
_LIMITS = {"replay_all_work": 1e6, "replay_typical_steps": 1000, "replay_step_work": 1e18}
_LARGEST_SCALE = 1e6
_SHOWN = 6


@dataclass(frozen=True)
class Prediction:
    """Times are sums over `steps` steps of one job. A negative gain is a loss."""

    job_id: str
    recorded_ns: int
    gain_ns: int
    gain_low_ns: int
    gain_high_ns: int
    assumptions: list[str]
    steps: int


def whatif(
    out: str | os.PathLike[str],
    *,
    scale: float,
    kernels: str | None = None,
    comm: str | None = None,
    host: bool = False,
    resize: bool = False,
    steps: Sequence[int] = (),
    twins: bool = True,
) -> list[Prediction]:
    """Replay each job of the result in `out` with the chosen work taking `scale` times as long; 0 removes it.

    `kernels` and `comm` are SQL conditions on the tables `kernels` and `comm_ops`. With `resize`, it is the size of
    the messages that is scaled. Without `twins`, a rank whose kernels were not recorded stays as it was.
    """
    folder = Path(out)
    if kernels is None and comm is None and not host:
        raise AscendqlError("say what changes: --kernels WHERE, --comm WHERE or --host.")
    if resize and comm is None:
        raise AscendqlError("--resize needs --comm WHERE, to say which messages.")
    if not (math.isfinite(scale) and 0 <= scale <= _LARGEST_SCALE):
        raise AscendqlError(f"--scale is from 0 to {_LARGEST_SCALE:.0f}, not {scale}. 0.5 is twice as fast.")
    loaders = replay_loaders(folder, steps, _LIMITS)
    chosen = []
    if kernels is not None:
        chosen.append(_rows_where(folder, "--kernels", "kernels", "kernel", "task_uid", kernels))
    if comm is not None:
        chosen.append(_rows_where(folder, "--comm", "comm_ops", "bytes" if resize else "transfer", "op_uid", comm))
    if host:
        devices = select_table(folder, "devices")
        chosen.append(f"SELECT capture_id, device_id, 'host' AS target, NULL AS uid FROM ({devices})")
    loaders["changes"] = _changes(" UNION ALL ".join(chosen), scale)
    if not twins:
        loaders["twins"] = NO_ROWS
    found = fetch_rows(loaders, {"replayed_jobs": "FROM replayed_jobs ORDER BY job_id", "savings": "FROM savings"})
    if host and not any(job["has_host"] for job in found["replayed_jobs"]):
        raise AscendqlError(f"{out} has no host calls, so --host cannot be replayed. To record them, {NEEDS_HOST}.")
    savings = {row["job_id"]: row for row in found["savings"]}
    return [_prediction(job, savings.get(job["job_id"])) for job in found["replayed_jobs"]]


def _rows_where(out: Path, flag: str, table: str, target: str, uid: str, where: str) -> str:
    """The query for the chosen rows, once it is known to run and to find some."""
    with open_views(out, [table]) as connection:
        if not scalar(connection, f"SELECT count(*) FROM {table} WHERE NOT is_warmup"):
            raise AscendqlError(f"{out} has no rows in {table} for {flag}. If the job had any, {NEEDS_TASKS}.")
        try:
            # Parsed alone first, so that only a condition gets into the query.
            duckdb.SQLExpression(where)
            rows = f"FROM ({select_table(out, table)}) AS {table} WHERE NOT is_warmup AND ({where}\n)"
            matches = scalar(connection, f"SELECT count(*) {rows}")
        except duckdb.Error as error:
            cause = str(error).split("\n\nLINE")[0]
            raise AscendqlError(f"{flag} takes a SQL condition on {table}, and {where!r} is none.\n{cause}") from None
    if not matches:
        names = "op_type, name" if table == "kernels" else "kind, group_name"
        raise AscendqlError(
            f"no row of {table} matches {flag} {where!r}.\n"
            f'To see what there is: ascendql query {out} "SELECT DISTINCT rank, {names} FROM {table}"'
        )
    return f"SELECT capture_id, device_id, '{target}' AS target, {uid} AS uid {rows}"


def _changes(chosen: str, scale: float) -> Loader:
    columns = "capture_id, device_id, target, uid::BIGINT AS uid, NULL::VARCHAR AS cause, NULL::BIGINT AS step_id"
    return query_loader(f"SELECT 'whatif' AS check_id, {columns}, {float(scale)}::DOUBLE AS scale FROM ({chosen})")


def _prediction(job: Row, saving: Row | None) -> Prediction:
    gain, low, high = (saving[f"saving{end}_ns"] if saving else 0 for end in ("", "_low", "_high"))
    notes = [*["None of the chosen work lies in the replayed steps of this job."] * (not saving), *_assumptions(job)]
    return Prediction(job["job_id"], job["recorded_ns"], gain, low, high, notes, job["steps"])


def _assumptions(job: Row) -> Iterator[str]:
    if job["followers"]:
        pairs = [f"{rank} follows {twin}" for rank, twin in zip(job["followers"], job["twins"], strict=True)]
        yield (
            f"A rank without kernels follows its twin of the same stage: {_some(pairs)}. "
            "At one end of the range it stays as recorded."
        )
    if job["without_kernels"]:
        yield f"No kernels are recorded on {_some(job['without_kernels'])}; the time between calls stays as it was."
    if calls := job["calls_with_absent_ranks"]:
        yield (
            f"{calls} of the replayed calls have ranks that are not loaded, and these arrive as recorded. At the other "
            "end of the range they change as much as the loaded ones. Analyse all ranks together for one figure."
        )
    if job["without_host"]:
        yield (
            f"No launch is recorded on {_some(job['without_host'])}, so the host is taken to keep up. "
            f"One end of the range guesses it from the gaps. For one figure, {NEEDS_HOST}."
        )
    if job["with_some_host"]:
        yield f"Some kernels on {_some(job['with_some_host'])} have no recorded launch, and follow what ran before."
    if len(job["step_ids"]) < job["steps"]:
        yield f"The job is large, so steps {_some(job['step_ids'])} were replayed and scaled up to all {job['steps']}."


def _some(names: Sequence[object]) -> str:
    more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return ", ".join(map(str, names[:_SHOWN])) + more
