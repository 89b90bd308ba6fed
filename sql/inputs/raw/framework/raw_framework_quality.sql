-- One row per kind of framework record that lacks its partner. The recorder drops records when its buffer is full.
-- version: 1
-- grain: code
-- into: rec_quality
WITH marks AS (
    SELECT 1 AS unpaired FROM src_raw_queue
    UNION ALL
    SELECT -2 AS unpaired FROM raw_queue_entries
)

SELECT
    'queue_marks_unpaired' AS code,
    'info' AS severity,
    sum(unpaired) AS count,
    'Marks of the task queue that lack their other half. A kernel that they launched has no operator.' AS message
FROM marks
GROUP BY code
UNION ALL
SELECT DISTINCT
    'framework_operators_missing' AS code,
    'warning' AS severity,
    1 AS count,
    'FRAMEWORK/torch.op_range is missing or empty, although the task queue was recorded. So kernels have no framework '
    || 'operator, and its steps and ranges are lost. Copy the whole capture again.' AS message
FROM src_raw_queue
WHERE NOT EXISTS (SELECT 1 FROM src_raw_operators)
UNION ALL
SELECT
    'frames_unnamed' AS code,
    'warning' AS severity,
    count(*) AS count,
    'Python frames whose name is not in torch.python_tracer_hash, which is written when the profiler stops.' AS message
FROM src_raw_frames
ANTI JOIN src_raw_frame_names USING (name_key)
WHERE is_return = 0
GROUP BY code
