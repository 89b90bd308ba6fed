-- One row per device on which some of the marked ranges did not become steps as they are.
-- version: 1
-- grain: device_id
-- into: quality_notes
SELECT
    c.device_id,
    'steps_adjusted' AS code,
    'info' AS severity,
    count(*) AS count,
    'Steps that overlap another were shortened; those inside another or repeated were left out.'
        AS message
FROM step_candidates AS c
ANTI JOIN step_spans AS s ON c.device_id = s.device_id AND c.step_id = s.step_id AND c.start_ns = s.start_ns
WHERE c.end_ns >= c.start_ns AND NOT EXISTS (
    SELECT 1 FROM step_spans AS t
    WHERE t.device_id = c.device_id AND t.source NOT IN (c.source, 'capture')
)
GROUP BY c.device_id
