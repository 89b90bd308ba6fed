-- One row per timed task of a group that the AI CPU drives, with its call, its plane and whether it is on the main stream.
-- A task belongs to the first call of its group that is under way when the task ends.
-- version: 1
-- grain: device_id, position
WITH outer_calls AS (
    SELECT *
    FROM sqlite_kfc_calls
    QUALIFY coalesce(end_ns > max(end_ns) OVER (
        PARTITION BY device_id, group_hash ORDER BY start_ns, task_uid ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), TRUE)
),

in_groups AS (
    SELECT
        device_id,
        stream_id,
        s.group_hash,
        r.position AS run_position,
        r.end_ns,
        r.reported_plane,
        r.device_type,
        m.position IS NOT NULL AS is_marked,
        min((r.end_ns, r.position)) OVER (PARTITION BY device_id, s.group_hash) AS group_order
    FROM sqlite_kfc_runs AS r
    INNER JOIN sqlite_kfc_streams AS s USING (device_id, stream_id)
    LEFT JOIN (SELECT DISTINCT device_id, position FROM sqlite_kfc_marks WHERE is_first) AS m USING (device_id, position)
    WHERE r.end_ns IS NOT NULL
),

runs_with_call AS (
    SELECT
        r.*,
        row_number() OVER (PARTITION BY r.device_id ORDER BY r.group_order, r.group_hash, r.end_ns, r.run_position)
            AS position,
        CASE WHEN r.end_ns >= k.start_ns THEN k.task_uid END AS call_uid,
        coalesce(r.end_ns >= k.start_ns AND k.origin = 'expanded', FALSE) AS is_expanded,
        coalesce(r.end_ns >= k.start_ns AND (r.is_marked OR r.device_type = 'C_CORE_SQE'), FALSE) AS opens_main_stream
    FROM in_groups AS r
    ASOF LEFT JOIN outer_calls AS k ON r.device_id = k.device_id AND r.group_hash = k.group_hash AND r.end_ns <= k.end_ns
),

runs_with_role AS (
    SELECT
        *,
        -- The first task of an expanded call may begin to wait long before the call, so it is left out of the span.
        CASE
            WHEN opens_main_stream THEN NOT is_expanded
            ELSE coalesce(stream_id = last_value(CASE WHEN opens_main_stream THEN stream_id END IGNORE NULLS) OVER (
                PARTITION BY device_id, group_hash ORDER BY position ROWS UNBOUNDED PRECEDING
            ), FALSE)
        END AS is_master
    FROM runs_with_call
),

side_streams AS (
    SELECT
        device_id,
        group_hash,
        stream_id,
        row_number() OVER (PARTITION BY device_id, group_hash ORDER BY min(position)) AS side_plane
    FROM runs_with_role
    WHERE call_uid IS NOT NULL AND reported_plane <> -1 AND NOT is_master AND NOT is_marked
    GROUP BY device_id, group_hash, stream_id
)

SELECT
    device_id,
    m.position,
    m.run_position,
    group_hash,
    m.call_uid,
    m.is_master,
    -- Plane 0 of an expanded call holds the tasks that the host issued for it.
    CASE
        WHEN m.reported_plane = -1 OR m.call_uid IS NULL THEN -1
        ELSE CASE WHEN m.is_master OR m.is_marked THEN 0 ELSE s.side_plane END + CAST(m.is_expanded AS BIGINT)
    END AS plane_id
FROM runs_with_role AS m
LEFT JOIN side_streams AS s USING (device_id, group_hash, stream_id)
