-- One row per device, step and kind of time, and one per device and kind for its whole span.
-- version: 1
-- grain: device_id, step_id, kind
-- scope: private
-- Each kind has its own border between two steps, so a call that outlasts its step does not take the next one's kernels
-- with it, and no instant is counted twice.
WITH pieces AS NOT MATERIALIZED (
    SELECT
        device_id,
        kind,
        start_ns,
        end_ns,
        duration_ns
    FROM overlap
    UNION ALL
    SELECT
        device_id,
        kind,
        start_ns,
        end_ns,
        end_ns - start_ns AS duration_ns
    FROM peer_waits
    UNION ALL
    -- Copies can run side by side, so each counts whole where it starts.
    SELECT
        device_id,
        'sdma' AS kind,
        start_ns,
        start_ns AS end_ns,
        duration_ns
    FROM stream_copies
),

wholes AS (
    SELECT
        device_id,
        kind,
        sum(duration_ns) AS total_ns
    FROM pieces
    GROUP BY device_id, kind
),

own AS (
    SELECT
        s.device_id,
        s.step_id,
        w.kind,
        s.start_ns,
        s.end_ns,
        CASE
            WHEN w.kind = 'computing' THEN s.first_kernel_ns
            WHEN w.kind NOT IN ('free', 'sdma') THEN s.first_call_ns
        END AS first_ns,
        CASE WHEN w.kind = 'computing' THEN s.last_kernel_ns ELSE s.last_call_ns END AS last_ns
    FROM step_extents AS s
    INNER JOIN wholes AS w USING (device_id)
),

reaches AS (
    SELECT
        *,
        least(end_ns, greatest(last_ns, coalesce(lead(first_ns) OVER in_time, end_ns))) AS reach_ns
    FROM own
    WINDOW in_time AS (PARTITION BY device_id, kind ORDER BY start_ns, step_id)
),

windows AS (
    SELECT
        device_id,
        step_id,
        kind,
        greatest(least(start_ns, first_ns), max(reach_ns) OVER earlier) AS from_ns,
        greatest(least(start_ns, first_ns), max(reach_ns) OVER earlier, reach_ns) AS to_ns
    FROM reaches
    WINDOW earlier AS (
        PARTITION BY device_id, kind ORDER BY start_ns, step_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    )
),

marks AS (
    SELECT DISTINCT
        device_id,
        kind,
        unnest([from_ns, to_ns]) AS at_ns
    FROM windows
),

passed AS (
    SELECT
        m.device_id,
        m.kind,
        m.at_ns,
        sum(p.duration_ns) AS total_ns,
        max(p.end_ns) AS last_ns
    FROM pieces AS p
    ASOF INNER JOIN marks AS m ON p.device_id = m.device_id AND p.kind = m.kind AND p.start_ns < m.at_ns
    GROUP BY m.device_id, m.kind, m.at_ns
),

-- What began before a mark, less the part of the last piece that lies beyond it.
ledger AS (
    SELECT
        device_id,
        kind,
        at_ns,
        coalesce(sum(total_ns) OVER so_far, 0) - greatest(max(last_ns) OVER so_far - at_ns, 0) AS before_ns
    FROM marks
    LEFT JOIN passed USING (device_id, kind, at_ns)
    WINDOW so_far AS (PARTITION BY device_id, kind ORDER BY at_ns ROWS UNBOUNDED PRECEDING)
)

SELECT
    w.device_id,
    w.step_id,
    w.kind,
    t.before_ns - f.before_ns AS total_ns
FROM windows AS w
INNER JOIN ledger AS f ON w.device_id = f.device_id AND w.kind = f.kind AND w.from_ns = f.at_ns
INNER JOIN ledger AS t ON w.device_id = t.device_id AND w.kind = t.kind AND w.to_ns = t.at_ns
UNION ALL
SELECT
    device_id,
    NULL AS step_id,
    kind,
    total_ns
FROM wholes
