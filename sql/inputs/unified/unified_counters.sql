-- One row per execution of a kernel that has counters. The readings of a replayed kernel go to its executions in order.
-- version: 1
-- grain: task_uid
-- into: rec_counters
WITH runs AS (
    SELECT
        task_uid,
        device_id,
        global_task_id,
        row_number() OVER (PARTITION BY global_task_id ORDER BY task_uid) AS run
    FROM unified_executions
),

replayed_tasks AS (
    SELECT global_task_id FROM runs
    WHERE run = 2
),

readings AS (
    SELECT
        global_task_id,
        name,
        value,
        1 AS run
    FROM src_db_counters
    ANTI JOIN replayed_tasks USING (global_task_id)
    UNION ALL
    SELECT
        global_task_id,
        name,
        value,
        row_number() OVER (PARTITION BY global_task_id, name ORDER BY row_id) AS run
    FROM src_db_counters
    SEMI JOIN replayed_tasks USING (global_task_id)
),

run_readings AS (
    SELECT
        r.global_task_id,
        r.run,
        list(CAST(c.position AS SMALLINT)) AS positions,
        list(r.value / c.stored_per_unit) AS readings
    FROM readings AS r
    INNER JOIN unified_counter_ids AS c ON r.name = c.id
    GROUP BY r.global_task_id, r.run
),

all_positions AS (
    SELECT CAST(generate_series(1, max(position)) AS SMALLINT[]) AS positions FROM unified_counter_ids
)

SELECT
    t.task_uid,
    t.device_id,
    CASE
        WHEN g.positions = w.positions THEN g.readings
        ELSE list_transform(w.positions, LAMBDA p: g.readings[list_position(g.positions, p)])
    END AS counters
FROM run_readings AS g
INNER JOIN runs AS t USING (global_task_id, run)
CROSS JOIN all_positions AS w
