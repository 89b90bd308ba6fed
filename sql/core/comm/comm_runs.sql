-- One row per execution of a communication call: `comm_ops`, before it is given its step and size.
-- version: 1
-- grain: op_uid
-- scope: private
SELECT
    o.op_uid,
    o.device_id,
    o.name,
    o.op_type,
    o.group_name,
    o.group_hash,
    coalesce(o.is_aicpu, FALSE) AS is_aicpu,
    o.connection_id,
    o.model_id,
    o.data_type,
    o.alg_type,
    o.element_count,
    o.relay,
    o.retry,
    o.rank_size,
    comm_kind(o.name) AS kind,
    coalesce(o.own_start_ns, o.start_ns) AS start_ns,
    coalesce(o.own_end_ns - o.own_start_ns, whole_ns(o.duration)) AS duration_ns,
    coalesce(o.own_end_ns, o.start_ns + whole_ns(o.duration)) AS end_ns,
    o.stated_end_ns,
    coalesce(coalesce(o.own_start_ns, o.start_ns) < d.begin_ns, FALSE) AS is_warmup
FROM rec_comm_ops AS o
LEFT JOIN rec_devices AS d USING (device_id)
WHERE is_timed(o.start_ns, o.duration)
