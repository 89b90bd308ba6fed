-- One row per free interval, judged by the work that ends it.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH gaps AS (
    SELECT
        g.device_id,
        g.start_ns,
        g.end_ns,
        w.task_uid,
        w.op_uid,
        CASE WHEN NOT w.is_replayed THEN w.launch_ns END AS launch_ns,
        w.start_ns IS NOT NULL AS is_followed,
        coalesce(w.task_uid, -1 - w.op_uid) AS work_uid
    FROM overlap AS g
    LEFT JOIN work_launches AS w ON g.device_id = w.device_id AND g.end_ns = w.start_ns
    WHERE g.kind = 'free'
),

-- Of work that starts together, what was launched first could have ended the gap. Such gaps are few.
outrun AS (
    SELECT work_uid
    FROM gaps
    WHERE end_ns IN (SELECT g.end_ns FROM gaps AS g GROUP BY g.end_ns HAVING count(*) > 1)
    QUALIFY row_number() OVER (PARTITION BY device_id, start_ns ORDER BY launch_ns NULLS LAST, work_uid) > 1
)

SELECT
    device_id,
    start_ns,
    end_ns,
    task_uid,
    op_uid,
    launch_ns,
    CASE
        WHEN launch_ns > start_ns THEN 'host_wait'
        -- The threshold of Holistic Trace Analysis.
        WHEN is_followed AND end_ns - start_ns < 30000 THEN 'kernel_wait'
        WHEN launch_ns IS NOT NULL THEN 'queued'
        ELSE 'unexplained'
    END AS cause
FROM gaps
ANTI JOIN outrun USING (work_uid)
