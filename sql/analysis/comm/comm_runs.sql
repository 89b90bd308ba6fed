-- One row per execution of a communication call: `comm_ops`, before it is given its step and size.
-- version: 1
-- grain: op_uid
-- scope: private
SELECT
    o.* EXCLUDE (start_frac, duration),
    whole_ns(o.duration) AS duration_ns,
    o.start_ns + whole_ns(o.duration) AS end_ns,
    coalesce(o.start_ns < d.begin_ns, FALSE) AS is_warmup
FROM rec_comm_ops AS o
LEFT JOIN rec_devices AS d USING (device_id)
WHERE is_timed(o.start_ns, o.duration)
