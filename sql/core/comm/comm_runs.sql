-- One row per execution of a communication call: `comm_ops`, before it is given its step and size.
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
