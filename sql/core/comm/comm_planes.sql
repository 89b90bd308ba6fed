-- One row per plane of a call, with its times in ns. Tasks of the warm-up and tasks without an op_uid have rows of
-- their own, because the vendor's report leaves out the first kind and our tables the second.
-- version: 2
-- grain: call_id, op_uid, plane_id, is_warmup
-- scope: private
WITH transfers AS (
    SELECT
        call_id,
        op_uid,
        plane_id,
        is_warmup,
        min(position) AS first_transfer,
        sum(duration) AS transit
    FROM comm_transfers
    WHERE transport IS DISTINCT FROM 'LOCAL'
    GROUP BY call_id, op_uid, plane_id, is_warmup
),

call_tasks AS (
    SELECT
        t.* REPLACE (nearest_end(t.start_ns, t.start_frac, t.duration) AS end_ns),
        CASE WHEN t.name = 'Notify_Wait' AND b.position IS NULL THEN t.duration ELSE 0 END AS wait
    FROM comm_task_runs AS t
    LEFT JOIN comm_bursts AS b ON t.device_id = b.device_id AND t.position = b.position
    WHERE t.call_id IS NOT NULL
)

SELECT
    t.device_id,
    t.call_id,
    t.op_uid,
    t.plane_id,
    t.is_warmup,
    bool_or(t.name <> 'N/A') AS is_described,
    min(t.position) AS first_position,
    min(CASE WHEN t.is_master THEN t.position END) AS first_master,
    min(CASE WHEN t.is_master THEN t.start_ns END) AS master_start_ns,
    min(t.start_ns) AS start_ns,
    arg_min(t.start_frac, t.start_ns) AS start_frac,
    max(t.end_ns) AS end_ns,
    arg_max(end_fraction(t.start_frac, t.duration), t.end_ns) AS end_frac,
    coalesce(min(m.transit), 0) AS transit,
    sum(t.wait) AS wait,
    sum(CASE WHEN t.position > m.first_transfer THEN 0 ELSE t.wait END) AS synchronization
FROM call_tasks AS t
LEFT JOIN transfers AS m
    ON t.call_id = m.call_id AND t.op_uid IS NOT DISTINCT FROM m.op_uid AND t.plane_id = m.plane_id AND t.is_warmup = m.is_warmup
GROUP BY t.device_id, t.call_id, t.op_uid, t.plane_id, t.is_warmup
