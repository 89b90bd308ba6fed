-- The threads of the Communication timeline.

-- One row per plane of a section, for the tasks `placed` and the calls `executed`. A group has a plain section and then one
-- for the AI CPU. Each takes one thread for its calls, `base_tid`, and one for every plane up to its greatest.
CREATE MACRO section_planes(placed, executed) AS TABLE
WITH used AS (
    SELECT
        device_id,
        group_name,
        is_aicpu,
        greatest(plane_id, 0) AS plane_id,
        min(position) AS position
    FROM query_table(placed)
    GROUP BY device_id, group_name, is_aicpu, greatest(plane_id, 0)
),

called AS (
    SELECT
        device_id,
        coalesce(group_name, 'N/A') AS group_name,
        is_aicpu,
        min(op_uid) AS op_uid
    FROM query_table(executed)
    GROUP BY device_id, coalesce(group_name, 'N/A'), is_aicpu
),

-- Calls whose tasks the capture lacks get the threads that they would have at level 0.
planes AS (
    SELECT
        device_id,
        group_name,
        is_aicpu,
        coalesce(u.plane_id, 0) AS plane_id,
        min((is_aicpu, u.position IS NULL, coalesce(u.position, c.op_uid))) OVER (PARTITION BY device_id, group_name)
            AS group_order
    FROM used AS u
    FULL JOIN called AS c USING (device_id, group_name, is_aicpu)
),

sections AS (
    SELECT
        device_id,
        group_name,
        is_aicpu,
        CAST(sum(max(plane_id) + 2) OVER (
            PARTITION BY device_id ORDER BY min(group_order), is_aicpu ROWS UNBOUNDED PRECEDING
        ) AS BIGINT) - (max(plane_id) + 2) AS base_tid
    FROM planes
    GROUP BY device_id, group_name, is_aicpu
)

SELECT
    device_id,
    group_name,
    is_aicpu,
    p.plane_id,
    s.base_tid,
    s.base_tid + p.plane_id + 1 AS tid
FROM planes AS p
INNER JOIN sections AS s USING (device_id, group_name, is_aicpu);

CREATE MACRO section_title(group_name, is_aicpu) AS
CASE WHEN group_name = 'N/A' THEN '' ELSE 'Group ' || group_name || ' ' END
|| CASE WHEN is_aicpu THEN 'Aicpu Communication' ELSE 'Communication' END;
