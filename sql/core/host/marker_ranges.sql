-- One row per host range that has the name given with --step-marker. One inside another has no step_id.
-- version: 1
-- grain: call_uid
-- scope: private
-- The name decides, so a range that looks like an operator can be a marker too.
WITH named AS (
    SELECT
        c.call_uid,
        c.start_ns,
        c.end_ns,
        c.end_ns > coalesce(max(c.end_ns) OVER (
            ORDER BY c.start_ns ASC, c.end_ns DESC, c.call_uid ASC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), -1) AS is_outermost
    FROM framework_calls AS c
    INNER JOIN params AS p ON c.name = p.step_marker
)

SELECT
    call_uid,
    CASE WHEN is_outermost THEN row_number() OVER (PARTITION BY is_outermost ORDER BY start_ns) END AS step_id,
    start_ns,
    end_ns
FROM named
