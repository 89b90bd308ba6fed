-- One row per slice of the trace. An arrow goes from the call that has a `launch_key` to each task that has the same.
-- Layers: 0 host, 1 steps, 2 streams, 3 communication, 4 overlap; 5 is memory, which has no slices.
-- Its arguments are a number, which may differ in every slice, and `details` as JSON members, which repeat.
-- version: 2
-- grain: none
-- inline: true
WITH slices AS (
    SELECT
        track_of(-1, 0, thread_id) AS track,
        start_ns,
        end_ns,
        NOT is_nested AS may_overlap,
        coalesce(connection_id, -1 - call_uid) AS launch_key,
        coalesce(name, level) AS name,
        level AS category,
        'call_uid' AS number_name,
        call_uid AS number,
        concat(trace_argument('item', trace_text(item)), trace_argument('input_shapes', trace_text(input_shapes))) AS details
    FROM api_calls
    UNION ALL
    SELECT
        track_of(device_id, 1, 0) AS track,
        start_ns,
        end_ns,
        TRUE AS may_overlap,
        NULL AS launch_key,
        'Step ' || step_id AS name,
        'step' AS category,
        'step_id' AS number_name,
        step_id AS number,
        NULL AS details
    FROM steps
    WHERE source <> 'capture'
    UNION ALL
    SELECT
        track_of(device_id, 1, 1 + model_id) AS track,
        start_ns,
        end_ns,
        TRUE AS may_overlap,
        NULL AS launch_key,
        'Iteration ' || index_id AS name,
        'step' AS category,
        'model_id' AS number_name,
        model_id AS number,
        NULL AS details
    FROM iterations
    UNION ALL
    SELECT
        track_of(t.device_id, 2, t.stream_id) AS track,
        t.start_ns,
        t.end_ns,
        TRUE AS may_overlap,
        coalesce(-1 - l.call_uid, t.connection_id) AS launch_key,
        coalesce(t.name, t.task_type) AS name,
        t.task_type AS category,
        'task_uid' AS number_name,
        t.task_uid AS number,
        concat(
            trace_argument('op_type', trace_text(k.op_type)), trace_argument('input_shapes', trace_text(k.input_shapes))
        ) AS details
    FROM trace_stream_tasks AS t
    LEFT JOIN kernels AS k ON t.task_uid = k.task_uid
    LEFT JOIN trace_framework_launches AS l ON t.task_uid = l.task_uid
    UNION ALL
    SELECT
        track_of(device_id, 3, tid) AS track,
        start_ns,
        end_ns,
        TRUE AS may_overlap,
        connection_id AS launch_key,
        name,
        'communication' AS category,
        'op_uid' AS number_name,
        op_uid AS number,
        trace_argument('size_bytes', size_bytes) AS details
    FROM comm_ops
    UNION ALL
    SELECT
        track_of(device_id, 3, tid) AS track,
        start_ns,
        end_ns,
        TRUE AS may_overlap,
        NULL AS launch_key,
        name,
        'communication' AS category,
        'size_bytes' AS number_name,
        size_bytes AS number,
        concat(trace_argument('dst_rank', dst_rank), trace_argument('link', trace_text(link_type))) AS details
    FROM comm_tasks
    WHERE name IS NOT NULL
    UNION ALL
    SELECT
        track_of(device_id, 4, list_position(['computing', 'communication', 'uncovered', 'free'], kind)) AS track,
        start_ns,
        end_ns,
        FALSE AS may_overlap,
        NULL AS launch_key,
        overlap_name(kind) AS name,
        'overlap' AS category,
        NULL AS number_name,
        NULL AS number,
        NULL AS details
    FROM overlap
)

SELECT s.*
FROM slices AS s
CROSS JOIN trace_window AS w
WHERE s.start_ns < w.end_ns AND s.end_ns >= w.start_ns AND (s.end_ns > w.start_ns OR s.start_ns = s.end_ns)
