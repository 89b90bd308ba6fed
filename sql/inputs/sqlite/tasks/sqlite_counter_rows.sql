-- One row per row of MetricSummary, with the kernel it belongs to: the k-th execution of a key has its k-th row.
-- version: 1
-- grain: device_id, row_id
WITH counter_keys AS (
    SELECT
        device_id,
        row_id,
        stream_id,
        task_id,
        coalesce(subtask_id, no_id()) AS context_id,
        coalesce(batch_id, -1) AS batch_id
    FROM src_metrics
),

-- Old analysers write no batch id. On such a device, counters are matched without it.
batchless AS (
    SELECT device_id
    FROM counter_keys
    GROUP BY device_id
    HAVING max(batch_id) = -1
),

counter_runs AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY device_id, stream_id, task_id, context_id, batch_id ORDER BY row_id) AS run
    FROM counter_keys
),

on_cores AS (
    SELECT
        task_uid,
        device_id,
        stream_id,
        task_id,
        context_id,
        CASE WHEN device_id IN (SELECT b.device_id FROM batchless AS b) THEN -1 ELSE batch_id END AS batch_id
    FROM rec_kernels
    WHERE coalesce(core_type, '') NOT IN ('AI_CPU', 'DSA', 'DVPP')
),

kernel_keys AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY device_id, stream_id, task_id, context_id, batch_id ORDER BY task_uid) AS run
    FROM on_cores
)

SELECT
    m.device_id,
    m.row_id,
    e.task_uid
FROM counter_runs AS m
LEFT JOIN kernel_keys AS e USING (device_id, stream_id, task_id, context_id, batch_id, run)
