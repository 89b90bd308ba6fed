-- One row per finding, the costliest first. No nanosecond is in two costs, so a device's add up to at most its E2E time.
-- version: 1
-- grain: none
WITH thresholds AS (
    SELECT
        0.10 AS high_share,
        0.02 AS medium_share,
        0.01 AS min_rest_share
),

fired AS MATERIALIZED (
    SELECT
        c.* REPLACE (coalesce(c.device_id, (SELECT min(s.device_id) FROM check_scope AS s)) AS device_id),
        row_number() OVER (ORDER BY c.check_id, c.device_id, c.message, c.cost_ns) AS finding
    FROM checks AS c
    WHERE c.needs IS NULL AND c.is_clean IS NOT TRUE
),

claimed AS (
    SELECT
        finding,
        device_id,
        pool,
        unnest(claims) AS claim
    FROM fired
),

awarded AS (
    SELECT
        finding,
        claim.cost_ns,
        row_number() OVER (PARTITION BY device_id, pool, claim.item ORDER BY claim.cost_ns DESC, finding) = 1 AS is_won
    FROM claimed
),

winnings AS (
    SELECT
        finding,
        -- Whole nanoseconds add up the same in any order.
        sum(is_won::BIGINT * cost_ns::BIGINT) AS cost_ns,
        bool_or(NOT is_won AND cost_ns > 0) AS is_shared
    FROM awarded
    GROUP BY finding
),

asked AS (
    SELECT
        f.finding,
        f.device_id,
        p.pool,
        coalesce(w.is_shared, f.cost_ns > p.size_ns) AS is_shared,
        coalesce(f.takes_rest AND p.pool IS NOT NULL, FALSE) AS is_rest,
        CASE WHEN is_rest THEN p.size_ns WHEN coalesce(w.cost_ns, f.cost_ns) >= 0 THEN coalesce(w.cost_ns, f.cost_ns) END
            AS asked_ns,
        p.size_ns - p.reserved_ns AS open_ns,
        CASE WHEN is_rest THEN p.size_ns ELSE open_ns END AS room_ns
    FROM fired AS f
    LEFT JOIN winnings AS w ON f.finding = w.finding
    LEFT JOIN time_pools AS p ON f.device_id = p.device_id AND f.pool = p.pool
),

-- Within a pool the specific findings are served first, the largest of them before the others.
pooled AS (
    SELECT
        *,
        least(asked_ns, room_ns - least(open_ns, sum(asked_ns) OVER (
            PARTITION BY device_id, pool ORDER BY is_rest ASC, asked_ns DESC, finding ASC
        ) - asked_ns)) AS pooled_ns
    FROM asked
    WHERE asked_ns IS NOT NULL
),

-- A finding that names no pool gets what all the others leave of E2E.
granted AS (
    SELECT
        p.finding,
        least(p.pooled_ns, greatest(0, coalesce(s.e2e_ns, 0) + p.pooled_ns - sum(p.pooled_ns) OVER (
            PARTITION BY p.device_id ORDER BY p.pool IS NULL ASC, p.pooled_ns DESC, p.finding ASC
        )))::BIGINT AS granted_ns,
        p.is_shared OR granted_ns < p.asked_ns AS is_reduced,
        p.is_rest AND granted_ns < p.asked_ns AS is_remainder
    FROM pooled AS p
    LEFT JOIN check_scope AS s ON p.device_id = s.device_id
)

SELECT
    f.device_id,                                   -- NPU number on its host
    coalesce(f.check_id, 'unnamed') AS check_id,   -- the check that found it
    coalesce(lower(f.severity), CASE
        WHEN g.granted_ns >= t.high_share * s.e2e_ns THEN 'high'
        WHEN g.granted_ns >= t.medium_share * s.e2e_ns THEN 'medium'
        ELSE 'low'
    END) AS severity,                              -- high, medium or low
    g.granted_ns AS cost_ns,                       -- the most time that a remedy could save; NULL if unknown
    g.granted_ns / nullif(s.e2e_ns, 0) AS share,   -- cost_ns as a fraction of the device's E2E time
    f.place,                                       -- the operators, calls or settings concerned
    concat(coalesce(f.message, f.check_id), CASE WHEN g.is_reduced THEN say(
        s.lang, ' Other findings count part of this time.', '其中部分时间已计入其他问题。'
    ) END) AS message,                             -- what was found
    f.remedy,                                      -- what to do about it
    f.evidence_sql                                 -- a query for `ascendql query` that shows it
FROM fired AS f
CROSS JOIN thresholds AS t
LEFT JOIN granted AS g ON f.finding = g.finding
LEFT JOIN check_scope AS s ON f.device_id IS NOT DISTINCT FROM s.device_id
-- Where specific findings explain nearly all of a pool, the general one adds nothing.
WHERE (g.is_remainder AND g.granted_ns < t.min_rest_share * s.e2e_ns) IS NOT TRUE
ORDER BY g.granted_ns DESC NULLS LAST, f.finding ASC
