-- One row per free interval of a device that has kernels, and one for its lead-in, judged by the work that ends it.
-- version: 1
-- grain: device_id, start_ns
-- scope: private
WITH first_work AS (
    SELECT
        device_id,
        min(start_ns) AS start_ns
    FROM overlap
    WHERE kind <> 'free'
    GROUP BY device_id
    HAVING bool_or(kind = 'computing')
),

first_steps AS (
    SELECT
        device_id,
        min(start_ns) AS start_ns
    FROM step_spans
    WHERE source <> 'capture'
    GROUP BY device_id
),

-- Before its first step the program is still starting, and after the last work it is stopping.
free AS (
    SELECT
        g.device_id,
        g.start_ns,
        g.end_ns,
        g.end_ns AS work_start_ns,
        FALSE AS is_lead_in,
        if(g.end_ns <= f.start_ns, least(g.end_ns, s.start_ns), NULL) AS starting_until_ns,
        g.end_ns = e.end_ns AS is_last
    FROM overlap AS g
    INNER JOIN first_work AS f USING (device_id)
    INNER JOIN spans AS e USING (device_id)
    LEFT JOIN first_steps AS s USING (device_id)
    WHERE g.kind = 'free'
    UNION ALL
    SELECT
        s.device_id,
        s.start_ns,
        e.start_ns AS end_ns,
        f.start_ns AS work_start_ns,
        TRUE AS is_lead_in,
        d.start_ns AS starting_until_ns,
        FALSE AS is_last
    FROM first_steps AS s
    INNER JOIN first_work AS f USING (device_id)
    INNER JOIN spans AS e USING (device_id)
    LEFT JOIN devices AS d USING (device_id)
    WHERE s.start_ns < e.start_ns
),

-- Of work that starts together, what was launched first could have ended the gap. Such work is rare.
outrun_work AS (
    SELECT coalesce(task_uid, -1 - op_uid) AS work_uid
    FROM work_launches
    WHERE start_ns IN (SELECT w.start_ns FROM work_launches AS w GROUP BY w.start_ns HAVING count(*) > 1)
    QUALIFY row_number() OVER (
        PARTITION BY device_id, start_ns ORDER BY if(is_replayed, NULL, launch_ns) NULLS LAST, work_uid
    ) > 1
),

followed AS MATERIALIZED (
    SELECT
        g.*,
        w.task_uid AS next_task_uid,
        w.op_uid AS next_op_uid,
        w.step_id AS next_step_id,
        w.is_replayed,
        if(w.is_replayed, NULL, w.launch_ns) AS launch_ns,
        if(w.is_replayed, NULL, w.launch_end_ns) AS launch_end_ns
    FROM free AS g
    LEFT JOIN (
        SELECT l.* FROM work_launches AS l
        ANTI JOIN outrun_work AS o ON coalesce(l.task_uid, -1 - l.op_uid) = o.work_uid
    ) AS w ON g.device_id = w.device_id AND g.work_start_ns = w.start_ns
),

-- A graph's tasks have no launch of their own. Not all of them are marked as a graph's: one whose run was asked for
-- during the gap counts too.
launched AS (
    SELECT * FROM followed
    WHERE launch_ns IS NOT NULL
    UNION ALL
    SELECT g.* REPLACE (
        if(g.is_replayed OR r.start_ns >= g.start_ns, r.launch_ns, NULL) AS launch_ns,
        if(g.is_replayed OR r.start_ns >= g.start_ns, r.launch_end_ns, NULL) AS launch_end_ns
    )
    FROM (SELECT * FROM followed WHERE launch_ns IS NULL) AS g
    ASOF LEFT JOIN graph_launches AS r ON g.device_id = r.device_id AND g.work_start_ns >= r.start_ns
)

SELECT
    * EXCLUDE (is_last, is_replayed, work_start_ns),
    CASE
        WHEN is_last AND is_replayed IS NULL THEN 'outside'
        WHEN launch_ns > start_ns THEN 'host_wait'
        WHEN end_ns - start_ns < threshold('kernel_wait_ns') THEN 'kernel_wait'
        WHEN launch_ns IS NOT NULL THEN 'queued'
        ELSE 'unexplained'
    END AS verdict
FROM launched
