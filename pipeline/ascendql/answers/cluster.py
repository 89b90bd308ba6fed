"""How each job is laid out over its ranks, and where their time goes."""

from pathlib import Path

from ascendql.result.stages import Row, fetch_rows, recorded_loaders

_TABLES = (
    *("jobs", "captures", "settings", "group_members", "rank_steps", "stragglers", "stage_blocks", "efficiency"),
    *("layers", "comm_groups", "comm_waits", "comm_ops", "comm_traffic", "overlap"),
)
_PARTS = {
    "ranks": ("cluster_ranks", "rank, capture_id, device_id"),
    "roles": ("cluster_roles", "stage, duration_ns DESC, role"),
    "stage_blocks": ("stage_blocks", "stage, excess_ns DESC, block"),
}


def cluster_jobs(out: Path) -> list[Row]:
    """One row per job, with the lists `ranks`, `roles` and `stage_blocks`. Times are means for one step."""
    queries = {stage: f"FROM {stage} ORDER BY {order}" for stage, order in _PARTS.values()}
    found = fetch_rows(
        recorded_loaders(out, _TABLES), queries | {"cluster_layouts": "FROM cluster_layouts ORDER BY job_id"}
    )
    jobs: dict[str, Row] = {job["job_id"]: job | {part: [] for part in _PARTS} for job in found["cluster_layouts"]}
    for part, (stage, _) in _PARTS.items():
        for row in found[stage]:
            jobs[row.pop("job_id")][part].append(row)
    return list(jobs.values())
