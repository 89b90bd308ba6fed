-- One row per edge that points forwards in time. Of the edges into a node, the one that came last keeps the whole
-- recorded gap as its length. The others keep their usual latency, and the rest of their gap is slack.
-- version: 1
-- grain: edge
-- scope: private
WITH forwards AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER () AS edge,
        target_ns - source_ns AS gap_ns
    FROM dependencies
    WHERE target_ns >= source_ns
),

shortest_gaps AS (
    SELECT target, min(gap_ns) AS gap_ns FROM forwards
    WHERE slack_ns IS NULL
    GROUP BY target
),

-- A latency shows where nothing else held the target back. A few long gaps are no latency, hence the limit of 50 us.
latencies AS (
    SELECT
        e.member,
        e.kind,
        least(quantile_disc(e.gap_ns, 0.5), 50000) AS usual_ns
    FROM forwards AS e
    SEMI JOIN shortest_gaps AS s ON e.target = s.target AND e.gap_ns = s.gap_ns
    WHERE e.slack_ns IS NULL AND e.kind NOT IN ('task', 'order', 'step') AND (e.kind <> 'wait' OR e.gap_ns <= 2000)
    GROUP BY e.member, e.kind
),

spare AS MATERIALIZED (
    SELECT
        e.*,
        greatest(0, e.gap_ns - coalesce(l.usual_ns, 0)) AS spare_ns
    FROM forwards AS e
    LEFT JOIN latencies AS l ON e.member = l.member AND e.kind = l.kind
),

ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY target ORDER BY kind IN ('twin', 'guess'), coalesce(slack_ns, spare_ns), gap_ns, kind, source
        ) = 1 AND kind NOT IN ('twin', 'guess') AS is_last
    FROM spare
)

SELECT
    edge,
    kind,
    member,
    step_id,
    source,
    target,
    target_ns,
    work,
    cause,
    uid,
    is_last,
    coalesce(ranked.slack_ns, if(is_last, 0, spare_ns)) AS slack_ns,
    gap_ns - coalesce(ranked.slack_ns, if(is_last, 0, spare_ns)) AS length_ns
FROM ranked
