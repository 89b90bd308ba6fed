-- One row per row of the Communication timeline: the calls of a group, or one of its planes.
-- version: 1
-- grain: device_id, tid
WITH lanes AS (
    SELECT DISTINCT
        device_id,
        base_tid AS tid,
        section_title(group_name, is_aicpu) AS name,
        group_name,
        NULL::BIGINT AS plane_id,
        is_aicpu
    FROM comm_sections
    UNION ALL
    SELECT
        device_id,
        tid,
        'Plane ' || plane_id AS name,
        group_name,
        plane_id,
        is_aicpu
    FROM comm_sections
)

SELECT
    device_id,                              -- NPU number on its host
    tid,                                    -- the thread's number, as in the vendor's timeline
    name,                                   -- Group <group> Communication, or Plane <n>
    known_text(group_name) AS group_name,   -- the communication group
    plane_id,                               -- NULL for the row of calls
    is_aicpu                                -- it belongs to operators that compute and communicate at once
FROM lanes
ORDER BY device_id, tid
