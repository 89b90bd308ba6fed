-- One row per execution of a communication call, or of a kernel that only exchanges data: `comm_ops`, before it is given its step and size.
-- version: 2
-- grain: op_uid
-- scope: private
-- The vendor stretches a call over tasks that were issued outside it. Here it has its own span.
WITH own_spans AS (
    SELECT * REPLACE (
        coalesce(own_start_ns, start_ns) AS start_ns, coalesce(own_end_ns - own_start_ns, duration) AS duration
    )
    FROM rec_comm_ops
    WHERE is_timed(start_ns, duration)
),

-- A kernel does not say with whom it exchanges. That is the expert group if the framework names one, else all ranks.
expert_group AS (
    SELECT
        coalesce(min(group_name), 'experts') AS group_name,
        arg_min(group_hash, group_name) AS group_hash
    FROM group_members
    WHERE role IN ('ep', 'exp')
),

exchanges AS (
    SELECT
        k.* EXCLUDE (operator_id, stream_id, task_id, is_exchange, is_communication),
        g.*,
        o.name,
        o.op_type,
        FALSE AS is_aicpu,
        coalesce(nullif(regexp_extract(r.kind, 'dispatch|combine|barrier'), ''), 'exchange') AS kind,
        (SELECT coalesce(max(c.op_uid), 0) FROM rec_comm_ops AS c) + row_number() OVER (ORDER BY k.task_uid) AS op_uid,
        -- It waits on the core. Its shortest run with the same shapes shows how long the data alone takes at most.
        if(count(*) OVER alike > 1, k.duration_ns - min(k.duration_ns) OVER alike, NULL) AS excess_ns
    FROM kernel_runs AS k
    INNER JOIN operators AS o USING (operator_id)
    INNER JOIN operator_roles AS r USING (operator_id)
    CROSS JOIN expert_group AS g
    WHERE k.is_exchange
    WINDOW alike AS (PARTITION BY k.device_id, r.kind, r.shapes)
)

SELECT
    op_uid,
    device_id,
    name,
    op_type,
    group_name,
    group_hash,
    coalesce(is_aicpu, FALSE) AS is_aicpu,
    known_id(connection_id) AS connection_id,
    known_id(model_id) AS model_id,
    data_type,
    alg_type,
    element_count,
    relay,
    retry,
    rank_size,
    comm_kind(name) AS kind,
    start_ns,
    duration_ns,
    end_ns,
    coalesce(stated_end_ns, end_ns) AS busy_until_ns,
    is_warmup
FROM timed(own_spans)
UNION ALL BY NAME
SELECT * FROM exchanges
