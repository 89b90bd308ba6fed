-- One row if slices were decoded, and one if the capture relies on layouts that were never checked on real bytes.
-- version: 1
-- grain: code
-- into: rec_quality
WITH used AS (
    (SELECT 'communication' AS kind FROM src_raw_collectives LIMIT 1)
    UNION ALL
    (SELECT 'communication' AS kind FROM src_raw_transfers LIMIT 1)
    UNION ALL
    (SELECT 'communication' AS kind FROM src_raw_kfc_tasks LIMIT 1)
    UNION ALL
    (SELECT 'sub-tasks' AS kind FROM src_raw_contexts LIMIT 1)
    UNION ALL
    (SELECT 'steps' AS kind FROM src_raw_step_marks LIMIT 1)
    UNION ALL
    (SELECT 'the AI CPU' AS kind FROM src_raw_aicpu LIMIT 1)
    UNION ALL
    (SELECT 'captured graphs' AS kind FROM src_raw_captures LIMIT 1)
    UNION ALL
    (SELECT 'mstx' AS kind FROM src_raw_marks LIMIT 1)
    UNION ALL
    (SELECT 'system samples' AS kind FROM src_raw_hbm LIMIT 1)
    UNION ALL
    (SELECT 'system samples' AS kind FROM src_raw_used_memory LIMIT 1)
    UNION ALL
    (SELECT 'FRAMEWORK/' AS kind FROM src_raw_operators LIMIT 1)
)

SELECT
    'raw_layouts_unconfirmed' AS code,
    'info' AS severity,
    1 AS count,
    concat(
        'The raw records of ', string_agg(DISTINCT kind, ', ' ORDER BY kind), ' were decoded by layouts that agree ',
        'with the vendor''s parser, but were never checked on bytes from real hardware. To check them, let the vendor ',
        'parse a copy (msprof --export=on --output=COPY, or torch_npu.profiler.profiler.analyse for a *_ascend_pt), ',
        'then run: ascendql compare COPY OUT'
    ) AS message
FROM used
GROUP BY code
UNION ALL
SELECT
    'slices_decoded' AS code,
    'info' AS severity,
    1 AS count,
    'The capture was read from its raw slices, without tables of the vendor''s parser.' AS message
FROM src_capture
WHERE EXISTS (SELECT 1 FROM src_raw_api) OR EXISTS (SELECT 1 FROM src_raw_log)
