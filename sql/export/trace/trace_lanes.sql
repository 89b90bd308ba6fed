-- One row per interval that is drawn on an extra lane of its row.
-- version: 1
-- grain: track, start_ns, end_ns
WITH on_devices AS (
    SELECT * FROM trace_outline
    WHERE may_overlap AND track_process(track) > 0
),

-- Calls nest on their thread. One that does not leaves it, and these are then laid out like tasks.
unnested AS (
    SELECT DISTINCT
        track,
        start_ns,
        end_ns
    FROM trace_outline
    WHERE may_overlap AND track_process(track) = 0
)

SELECT * FROM extra_lanes(on_devices)
UNION ALL
SELECT
    track,
    start_ns,
    end_ns,
    1 + coalesce(l.lane, 0) AS lane
FROM unnested
LEFT JOIN extra_lanes('unnested') AS l USING (track, start_ns, end_ns)
