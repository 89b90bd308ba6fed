-- One row per communication call in the framework's own report that the capture has, with the times of its main plane.
-- Calls are matched by name, as the report's clock is microseconds off.
-- version: 2
-- grain: op_uid
WITH calls AS (
    SELECT
        op_uid,
        device_id,
        name,
        row_number() OVER (PARTITION BY name ORDER BY op_uid) AS occurrence
    FROM rec_comm_ops
)

SELECT
    o.op_uid,
    o.device_id,
    r.* EXCLUDE (occurrence, start_ns)
FROM reported_calls AS r
INNER JOIN calls AS o USING (name, occurrence)
