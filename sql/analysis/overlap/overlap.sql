-- One row per stretch of one kind of time. Computing, uncovered and free add up to the device's span.
-- version: 1
-- grain: device_id, kind, start_ns
WITH either AS (
    SELECT * FROM computing_stretches
    UNION ALL
    SELECT * FROM communication_stretches
),

stretches AS (
    SELECT
        *,
        'computing' AS kind
    FROM computing_stretches
    UNION ALL
    SELECT
        *,
        'communication' AS kind
    FROM communication_stretches
    UNION ALL
    SELECT
        *,
        'uncovered' AS kind
    FROM interval_subtract(communication_stretches, computing_stretches)
    UNION ALL
    SELECT
        *,
        'free' AS kind
    FROM interval_subtract(spans, either)
)

SELECT
    device_id,                          -- NPU number on its host
    kind,                               -- computing, communication, uncovered (communication without computing) or free
    start_ns,                           -- ns since the epoch
    end_ns - start_ns AS duration_ns,   -- length of the stretch
    end_ns                              -- start_ns + duration_ns
FROM stretches
