-- One row per device and operator that held memory at the allocator's peak. The rows of a device add up to that peak.
-- version: 1
-- grain: device_id, operator
WITH peaks AS (
    SELECT
        device_id,
        component,
        time_ns,
        allocated_bytes
    FROM memory_peaks
    WHERE allocated_bytes > 0
    QUALIFY row_number() OVER (
        PARTITION BY device_id ORDER BY component = 'PTA' DESC, allocated_bytes DESC, component ASC
    ) = 1
),

named AS (
    SELECT
        a.device_id,
        a.operator,
        count(*) AS count,
        sum(a.size_bytes) AS size_bytes
    FROM allocations AS a
    INNER JOIN peaks AS p ON a.device_id = p.device_id
    WHERE
        coalesce(a.start_ns <= p.time_ns, TRUE) AND coalesce(a.end_ns > p.time_ns, TRUE) AND a.operator IS NOT NULL
        -- The framework lists GE's blocks too, under this prefix.
        AND NOT (p.component = 'PTA' AND starts_with(a.operator, 'cann::'))
    GROUP BY a.device_id, a.operator
),

holders AS (
    SELECT * FROM named
    UNION ALL
    SELECT
        p.device_id,
        NULL AS operator,
        NULL AS count,
        p.allocated_bytes - coalesce(sum(n.size_bytes), 0) AS size_bytes
    FROM peaks AS p
    LEFT JOIN named AS n ON p.device_id = n.device_id
    GROUP BY p.device_id, p.allocated_bytes
)

SELECT
    h.device_id,                                  -- NPU number on its host
    p.component,                                  -- whose peak it is: PTA if there is one, else the highest
    p.time_ns,                                    -- the instant of the peak, ns since the epoch
    h.operator,                                   -- NULL for the rest, which was mostly allocated before the capture
    h.count,                                      -- blocks that it held
    CAST(h.size_bytes AS BIGINT) AS size_bytes,   -- their size
    h.size_bytes / p.allocated_bytes AS share     -- of the peak, 0 to 1
FROM holders AS h
INNER JOIN peaks AS p ON h.device_id = p.device_id
WHERE h.size_bytes > 0
ORDER BY h.device_id ASC, h.size_bytes DESC, h.operator ASC
