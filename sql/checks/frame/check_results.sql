-- One row per result of a check on a device. A check adds its rows with `into: check_results`, and may leave out any
-- column but the first three. The rows of this file are those of the users' checks.
-- version: 1
-- grain: none
-- scope: private
WITH pools (pool, kind) AS (
    VALUES
    ('computing', 'computing'), ('waiting', 'peer_wait'), ('moving', 'transfer'), ('unsplit', 'communication'),
    ('host', 'host_wait'), ('queued', 'queued'), ('unexplained', 'unexplained')
),

pool_totals AS (
    SELECT
        t.capture_id,
        t.device_id,
        p.pool AS cost_pool,
        sum(t.total_ns)::BIGINT AS total_ns
    FROM ledger_totals AS t
    INNER JOIN pools AS p ON t.kind = p.kind
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    u.check_id,
    NULL::VARCHAR AS lacks,   -- the data that the check lacked, as a name in [needs] of wording.toml; the row is then no finding
    u.is_clean,               -- the check looked and found nothing; the row is then no finding
    u.severity,               -- high, medium or low; without it, the saving or the cost decides
    CASE WHEN u.cost_ns IS NOT NULL OR p.total_ns IS NOT NULL THEN least(coalesce(p.total_ns, u.cost_ns), d.run_ns) END AS cost_ns,
    u.place,
    NULL::VARCHAR AS facts,   -- a JSON object with the values for the check's sentences in wording.toml
    u.evidence_sql,           -- a query whose column cost_ns adds up to the cost
    u.needs,                  -- this and the next three are for a check that brings its own words
    u.title,
    u.message,
    u.remedy
FROM user_checks AS u
LEFT JOIN checked_devices AS d USING (capture_id, device_id)
LEFT JOIN pool_totals AS p USING (capture_id, device_id, cost_pool)
