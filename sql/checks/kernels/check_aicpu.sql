-- Do operators fall back to the AI CPU?
-- version: 2
-- grain: none
-- into: faults
SELECT
    d.capture_id,
    d.device_id,
    'aicpu' AS check_id,
    d.needs_types AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    0 AS scale,
    0 AS min_ns,
    CASE
        WHEN contains(g.input_data_types, 'DOUBLE') THEN 'float64'
        WHEN d.has_pytorch AND regexp_matches(g.operator, '^(Index|NonZero|MaskedSelect)') THEN 'indexing'
        WHEN contains(g.input_data_types, 'INT64') THEN 'int64'
        ELSE 'other'
    END AS advice
FROM checked_devices AS d
LEFT JOIN kernel_groups AS g
    ON
        d.capture_id = g.capture_id AND d.device_id = g.device_id
        -- GetNext waits for the input queue, and has no other core to run on.
        AND g.core_type = 'AI_CPU' AND g.operator <> 'GetNext' AND g.longest_ns >= threshold('long_kernel_ns')
