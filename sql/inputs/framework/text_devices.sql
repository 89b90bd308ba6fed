-- One row per device that a text export or a report shows, with the span of the trace's Overlap Analysis process.
-- version: 1
-- grain: device_id
-- into: rec_devices
WITH busy_records AS (
    SELECT device_id, start_ns, duration, stated_end_ns FROM text_kernels WHERE NOT is_comm_kernel(name)
    UNION ALL
    SELECT device_id, start_ns, duration, stated_end_ns FROM text_comm_calls
),

work AS (
    SELECT
        device_id,
        start_ns,
        end_ns,
        TRUE AS is_stated
    FROM text_overlap_slices
    UNION ALL
    -- The span is widened to hold every kernel and call, in case the trace and the table disagree.
    SELECT
        device_id,
        start_ns,
        coalesce(stated_end_ns, start_ns + whole_ns(duration)) AS end_ns,
        FALSE AS is_stated
    FROM busy_records
    WHERE is_timed(start_ns, duration)
),

stated_spans AS (
    SELECT
        device_id,
        min(start_ns) AS span_start_ns,
        max(end_ns) AS span_end_ns
    FROM work
    GROUP BY device_id
    HAVING bool_or(is_stated)
),

device_ids AS (
    SELECT device_id FROM text_executions
    UNION DISTINCT
    SELECT device_id FROM text_comm_calls
    UNION DISTINCT
    SELECT device_id FROM reported_comm_ops
    UNION DISTINCT
    SELECT device_id FROM rec_step_totals
)

SELECT
    device_id,
    d.chip_id,
    d.chip,
    d.cube_cores,
    d.vector_cores,
    d.core_mhz,
    'stored' AS tasks_source,
    -- The exporter has already left warm-up out of its span, so nothing inside that span is warm-up.
    CASE WHEN s.span_start_ns < d.begin_ns THEN s.span_start_ns ELSE d.begin_ns END AS begin_ns,
    s.span_start_ns,
    s.span_end_ns
FROM device_ids
LEFT JOIN src_devices AS d USING (device_id)
LEFT JOIN stated_spans AS s USING (device_id)
