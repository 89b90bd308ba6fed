"""One row per job and check whose remedy could be replayed: how much shorter the job's steps would be, all together.
Savings do not add up.

version: 1
grain: job_id, check_id
"""

from collections.abc import Iterator

import pyarrow as pa

from ascendql.replay.savings import replay_checks

READS = {
    "changes": """
        SELECT c.job_id, c.check_id, list(o.position) AS positions, list(c.scale) AS scales
        FROM edge_changes AS c INNER JOIN edge_order AS o ON c.edge = o.edge
        GROUP BY c.job_id, c.check_id ORDER BY c.job_id, c.check_id""",
    "edges": """
        SELECT
            dense.job, o.position, e.source, e.target, e.length_ns, e.slack_ns,
            CASE
                WHEN o.closes_circle THEN 1 WHEN e.kind = 'twin' THEN 2 WHEN e.kind = 'guess' THEN 3
                WHEN e.work = 'absent' THEN 4 WHEN e.work = 'blocking' THEN 5 ELSE 0
            END AS special
        FROM replay_edges AS e
        INNER JOIN edge_order AS o ON e.edge = o.edge
        INNER JOIN (
            SELECT DISTINCT member, dense_rank() OVER (ORDER BY job_id) AS job FROM replay_windows
        ) AS dense ON e.member = dense.member
        ORDER BY dense.job, o.position""",
    "steps": """
        SELECT
            dense_rank() OVER (ORDER BY w.job_id) AS job, w.member, w.begin_node, w.end_node, w.weight, w.duration_ns,
            (t.member IS NOT NULL)::INTEGER AS has_twin
        FROM replay_windows AS w LEFT JOIN twins AS t ON w.member = t.member""",
    "jobs": "SELECT job_id, dense_rank() OVER (ORDER BY job_id) AS job, recorded_ns, steps FROM replayed_jobs",
}
COLUMNS = {
    "job_id": ("VARCHAR", "its row in jobs"),
    "check_id": ("VARCHAR", "as in findings; its remedy is applied on all ranks on which it fired"),
    "saving_ns": ("BIGINT", "with twins following, absent ranks as recorded, and no guess at the host"),
    "saving_low_ns": ("BIGINT", "the low end of its range, where ranks or host calls are missing; else saving_ns"),
    "saving_high_ns": ("BIGINT", "the high end"),
    "is_in_first_three": ("BOOLEAN", "it is one of the job's three largest savings"),
    "first_three_ns": ("BIGINT", "the saving of those remedies together"),
    "recorded_ns": ("BIGINT", "the job's steps as recorded, on the rank that takes longest"),
    "steps": ("BIGINT", "how many steps that is; all figures are scaled up from replayed_steps to these"),
}


def run(changes: pa.Table, edges: pa.Table, steps: pa.Table, jobs: pa.Table) -> Iterator[pa.Table]:
    yield from replay_checks(changes, edges, steps, jobs)
