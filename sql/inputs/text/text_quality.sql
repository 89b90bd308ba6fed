-- One row per kind of thing in which the trace and the kernel table disagree, or that is not read.
-- version: 1
-- grain: device_id, code
-- into: rec_quality
SELECT
    device_id,
    'kernels_not_in_table' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Kernels of the trace that kernel_details.csv lacks, so they have no type, shapes or counters. '
    || 'The table is missing, cut off, filtered or from another run.' AS message,
    -- A trace alone is a form of its own, not a loss.
    CASE WHEN EXISTS (SELECT 1 FROM src_csv_kernels) THEN 'kernels' END AS concerns,
    sum(credible_ns(duration)) AS duration_ns,
    TRUE AS is_kept
FROM text_executions
WHERE is_kernel AND table_row IS NULL
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'kernels_not_in_trace' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Kernels of kernel_details.csv that the trace lacks, so their launches are unknown.' AS message,
    'kernels' AS concerns,
    sum(credible_ns(duration)) AS duration_ns,
    TRUE AS is_kept
FROM text_executions
WHERE trace_row IS NULL AND EXISTS (SELECT 1 FROM text_processes)
GROUP BY device_id
UNION ALL BY NAME
SELECT
    device_id,
    'durations_disagree' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Kernels whose duration differs by over 1 µs between the trace and kernel_details.csv; the table was believed.' AS message,
    'kernels' AS concerns,
    sum(credible_ns(disagreement)) AS duration_ns,
    TRUE AS is_kept
FROM text_executions
WHERE disagreement > 1000
GROUP BY device_id
UNION ALL BY NAME
SELECT
    NULL AS device_id,
    'slices_not_read' AS code,
    'info' AS severity,
    count(*) AS count,
    'Slices of the trace that are neither calls, tasks nor communication.' AS message
FROM text_slices
WHERE kind = 'other'
GROUP BY kind
