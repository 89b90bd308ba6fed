-- One row per gap among the longest of a detailed device in each detailed step, and in its other steps together.
-- `drawn_ns` is its place on the timeline.
-- version: 1
-- grain: device, at_ns
WITH longest AS (
    SELECT
        g.capture_id,
        g.device_id,
        unnest(max({ 'duration_ns': g.duration_ns, 'start_ns': g.start_ns }, 10)).start_ns AS start_ns
    FROM idle_gaps AS g
    LEFT JOIN report_steps AS s ON g.step_id = s.step AND s.is_detailed
    GROUP BY g.capture_id, g.device_id, s.step
)

SELECT
    d.device,
    g.start_ns - d.origin_ns AS at_ns,
    g.step_id AS step,
    g.start_ns - t.zero_ns AS drawn_ns,
    g.duration_ns,
    g.cause AS kind,
    CASE WHEN g.cause = 'host_wait' THEN g.host_activity END AS cause,
    g.host_call
FROM idle_gaps AS g
SEMI JOIN longest USING (capture_id, device_id, start_ns)
INNER JOIN report_origins AS d USING (capture_id, device_id)
LEFT JOIN report_strips AS t ON d.device = t.device AND g.step_id = t.step_id
