-- One row per kernel or communication call that belongs to a step.
-- version: 1
-- grain: task_uid, op_uid
-- scope: private
WITH work AS (
    SELECT
        w.device_id,
        w.task_uid,
        w.op_uid,
        CASE WHEN d.is_host_range AND NOT w.is_replayed THEN coalesce(w.issue_ns, w.start_ns) ELSE w.start_ns END AS at_ns
    FROM work_launches AS w
    INNER JOIN (SELECT device_id, bool_or(is_host_range) AS is_host_range FROM steps GROUP BY device_id) AS d USING (device_id)
)

SELECT
    w.task_uid,
    w.op_uid,
    s.step_id
FROM work AS w
ASOF INNER JOIN steps AS s ON w.device_id = s.device_id AND w.at_ns >= s.start_ns
WHERE w.at_ns <= s.end_ns
