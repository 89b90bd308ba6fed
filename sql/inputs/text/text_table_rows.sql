-- One row per row of the kernel table that is a kernel or a communication call.
-- version: 1
-- grain: row_id
-- inline: true
SELECT
    k.* EXCLUDE (start_ns_frac, duration_us) REPLACE (
        coalesce(k.device_id, d.device_id) AS device_id, start_within(instant(k.start_ns, 0), k.duration_us * 1000, rec_window) AS start_ns
    ),
    micros_span(k.duration_us) AS duration,
    -- A kernel of a collective has the same core type as the call, but runs on a stream.
    coalesce(k.core_type IN ('HCCL', 'COMMUNICATION'), FALSE) AND k.stream_id IS NULL AND NOT is_comm_kernel(k.name)
        AS is_comm_op
FROM src_csv_kernels AS k
CROSS JOIN default_device AS d
CROSS JOIN rec_window
-- Without operator records, msprof lists bookkeeping tasks here.
WHERE known_text(k.name) IS NOT NULL OR known_text(k.core_type) IS NULL OR is_kernel_type(k.core_type)
