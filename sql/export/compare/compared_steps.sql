-- One row per step of each compared device. A step in which the device had no work would only dilute the means.
-- version: 1
-- grain: pair, side, step_id
SELECT
    d.pair,
    d.side,
    o.*,
    s.duration_ns AS marked_ns,
    s.source AS step_source,
    o.computing_ns / nullif(w.computing_ns, 0) AS computing_share
FROM step_overall AS o
INNER JOIN compared_devices AS d ON o.capture_id = d.capture_id AND o.device_id = d.device_id
LEFT JOIN steps AS s ON o.capture_id = s.capture_id AND o.device_id = s.device_id AND o.step_id = s.step_id
LEFT JOIN overall AS w ON o.capture_id = w.capture_id AND o.device_id = w.device_id
WHERE greatest(o.computing_ns, o.uncovered_ns) > 0
