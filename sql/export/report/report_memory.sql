-- One row per component and sliver of time, with the most memory held in it, on the device that has the highest peak.
-- version: 1
-- grain: position
WITH highest AS (
    SELECT
        capture_id,
        device_id
    FROM memory_peaks
    ORDER BY
        (component = 'PTA') DESC, coalesce(allocated_bytes, reserved_bytes) DESC, rank ASC, capture_id ASC, device_id ASC
    LIMIT 1
),

drawn AS (
    SELECT
        capture_id,
        device_id,
        component,
        row_number() OVER (
            ORDER BY component = 'PTA' DESC, coalesce(allocated_bytes, reserved_bytes) DESC, component ASC
        ) AS line
    FROM memory_peaks
    INNER JOIN highest USING (capture_id, device_id)
    WHERE component <> 'PTA+GE'
    QUALIFY line <= 4
),

samples AS (
    SELECT
        m.*,
        d.line,
        -- The first component sets the time that is drawn: the others are read long before and after the work.
        min(CASE WHEN d.line = 1 THEN m.time_ns END) OVER () AS origin_ns,
        max(CASE WHEN d.line = 1 THEN m.time_ns END) OVER () - origin_ns AS span_ns
    FROM memory_samples AS m
    INNER JOIN drawn AS d USING (capture_id, device_id, component)
    WHERE NOT m.is_warmup
),

slivers AS (
    SELECT
        capture_id,
        rank,
        device_id,
        component,
        line,
        origin_ns,
        span_ns,
        floor(450 * ((time_ns - origin_ns) / (span_ns + 1))) AS sliver,
        min(time_ns) - origin_ns AS at_ns,
        max(allocated_bytes) AS allocated_bytes,
        max(reserved_bytes) AS reserved_bytes,
        arg_max(allocated_bytes, time_ns) AS last_allocated_bytes,
        arg_max(reserved_bytes, time_ns) AS last_reserved_bytes
    FROM samples
    WHERE time_ns - origin_ns BETWEEN 0 AND span_ns
    GROUP BY capture_id, rank, device_id, component, line, origin_ns, span_ns, sliver
)

SELECT
    *,
    row_number() OVER (ORDER BY line, sliver) AS position
FROM slivers
