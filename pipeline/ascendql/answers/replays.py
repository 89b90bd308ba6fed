"""What `path` and `whatif` share: the replay's stages, run over a result's Parquet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ascendql.engine.run import Loader, query_loader
from ascendql.errors import AscendqlError
from ascendql.library import AFTER_JOB, load_graph
from ascendql.loaders import NO_ROWS, rows_loader, threshold_loaders
from ascendql.result.catalog import select_table
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, recorded_loaders

NEEDS_TASKS = "profile with ProfilerActivity.NPU among the activities of torch_npu.profiler, or msprof --task-time=l1"
NEEDS_HOST = (
    "profile with ProfilerActivity.CPU and profiler_level=Level1 in torch_npu.profiler and keep its trace or "
    "database, or with msprof --ascendcl=on"
)
_STEPS = """SELECT *, lead(step_id) OVER (PARTITION BY job_id ORDER BY step_id) AS next_step_id
FROM (SELECT DISTINCT job_id, step_id FROM step_bounds)"""


def replay_loaders(out: Path, steps: Sequence[int] = (), thresholds: Mapping[str, float] = {}) -> dict[str, Loader]:
    """The stored tables that the replay reads. With `steps`, only those are replayed."""
    manifest, graph = read_manifest(out), load_graph()
    stored = {stage.name for stage in graph.public() if stage.name in manifest.tables and stage.phase < AFTER_JOB}
    loaders = recorded_loaders(out, stored)
    loaders |= threshold_loaders({**dict(manifest.options.get("overrides", ())), **thresholds}.items())
    if "meeting_id" not in manifest.tables["comm_waits"]["columns"]:
        _match_calls_again(out, loaders)
    known = fetch_rows(loaders, {"step_bounds": _STEPS})["step_bounds"]
    if not known:
        raise AscendqlError(f"{out} has no kernel or communication call to replay. To record them, {NEEDS_TASKS}.")
    if steps:
        loaders["replayed_steps"] = rows_loader(_chosen_steps(out, known, steps))
    return loaders


def _chosen_steps(out: Path, known: list[Row], steps: Sequence[int]) -> list[Row]:
    numbers = {row["step_id"] for row in known}
    if missing := set(steps) - numbers:
        raise AscendqlError(f"{out} has no step {min(missing)}. Its steps go from {min(numbers)} to {max(numbers)}.")
    # As in the stage that this replaces, the step before a chosen one leads up to it.
    return [
        row | {"weight": int(row["step_id"] in steps), "is_whole": False}
        for row in known
        if row["step_id"] in steps or row["next_step_id"] in steps
    ]


def _match_calls_again(out: Path, loaders: dict[str, Loader]) -> None:
    """A result of format 1 does not say which calls of its ranks are one call."""
    del loaders["comm_waits"]
    stored = read_manifest(out).tables["comm_ops"]["columns"]
    # A call's own wait was then its longest wait on any plane.
    newer = {"own_wait_ns": "if(peer_wait_ns > duration_ns, duration_ns, peer_wait_ns)"}
    added = "".join(
        f", CAST({newer.get(name, 'NULL')} AS {kind}) AS {name}"
        for name, kind in load_graph()["comm_ops"].columns.items()
        if name not in stored
    )
    loaders["comm_ops"] = query_loader(f"SELECT *{added} FROM ({select_table(out, 'comm_ops')})", view=True)
    loaders["call_stretches"] = loaders["ledger"] = NO_ROWS
