-- One row per task or communication call that shares a CANN connection id with an operator. Of several operators, the last wins.
-- version: 1
-- grain: task_uid, op_uid
-- into: rec_links
WITH launchers AS (
    SELECT
        l.connection_id,
        4 * max(c.row_id) + 1 AS call_uid
    FROM src_db_framework_calls AS c
    INNER JOIN src_db_links AS l USING (link_id)
    WHERE framework_level(c.type) = 'op' AND l.connection_id > 0
    GROUP BY l.connection_id
)

SELECT
    t.task_uid,
    NULL::BIGINT AS op_uid,
    l.call_uid
FROM unified_executions AS t
INNER JOIN launchers AS l USING (connection_id)
UNION ALL
SELECT
    NULL AS task_uid,
    o.op_uid,
    l.call_uid
FROM unified_comm_calls AS o
INNER JOIN launchers AS l USING (connection_id)
