-- Sets of time, per device. Each macro takes tables or CTEs with device_id, start_ns and end_ns, and sweeps them once.

-- Disjoint stretches. Intervals that only touch still form one, as in the vendor's overlap analysis.
CREATE MACRO interval_union(intervals) AS TABLE
WITH reach AS (
    SELECT
        device_id,
        start_ns,
        end_ns,
        max(end_ns) OVER (
            PARTITION BY device_id ORDER BY start_ns, end_ns
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS busy_until_ns,
        max(end_ns) OVER (PARTITION BY device_id) AS last_end_ns
    FROM query_table(intervals)
)

SELECT
    device_id,
    start_ns,
    coalesce(lead(busy_until_ns) OVER (PARTITION BY device_id ORDER BY start_ns), last_end_ns) AS end_ns
FROM reach
WHERE busy_until_ns IS NULL OR start_ns > busy_until_ns;

-- The time of the disjoint `kept` that none of `removed` covers; those may overlap. No piece is empty.
CREATE MACRO interval_subtract(kept, removed) AS TABLE
WITH edges AS (
    SELECT
        device_id,
        unnest([start_ns, end_ns]) AS at_ns,
        unnest([1, -1]) AS change
    FROM query_table(kept)
    UNION ALL
    SELECT
        device_id,
        unnest([start_ns, end_ns]) AS at_ns,
        unnest([-2, 2]) AS change
    FROM query_table(removed)
),

swept AS (
    SELECT
        device_id,
        at_ns AS start_ns,
        lead(at_ns) OVER sweep AS end_ns,
        sum(change) OVER sweep AS depth
    FROM edges
    WINDOW sweep AS (PARTITION BY device_id ORDER BY at_ns ROWS UNBOUNDED PRECEDING)
)

SELECT
    device_id,
    start_ns,
    end_ns
FROM swept
WHERE depth = 1 AND end_ns > start_ns;

-- For each of the disjoint `intervals`, the time that those before it cover. With covered_until, the covered time between
-- any two instants is two ASOF look-ups and a subtraction, where a range join would be quadratic.
CREATE MACRO interval_ledger(intervals) AS TABLE
SELECT
    device_id,
    start_ns,
    end_ns,
    CAST(
        sum(end_ns - start_ns) OVER (PARTITION BY device_id ORDER BY start_ns ROWS UNBOUNDED PRECEDING) AS BIGINT
    ) - (end_ns - start_ns) AS before_ns
FROM query_table(intervals);

-- The covered time up to an instant, given the ledger's last row that starts at or before it.
CREATE MACRO covered_until(at_ns, row_start_ns, row_end_ns, row_before_ns) AS
coalesce(row_before_ns + least(at_ns, row_end_ns) - row_start_ns, 0);

-- The next two take `lane` in the place of device_id. Intervals meet only within a lane.

-- The parts of `intervals` that lie in the disjoint `windows`, each with its own columns and the `label` of its window.
CREATE MACRO interval_clip(intervals, windows) AS TABLE
WITH numbered_windows AS MATERIALIZED (
    SELECT
        lane,
        start_ns AS opens_ns,
        end_ns AS closes_ns,
        label,
        row_number() OVER (ORDER BY lane, start_ns) AS window_number
    FROM query_table(windows)
    WHERE end_ns > start_ns
),

first_windows AS MATERIALIZED (
    SELECT
        i.*,
        w.* EXCLUDE (lane)
    FROM query_table(intervals) AS i
    ASOF INNER JOIN numbered_windows AS w ON i.lane = w.lane AND i.start_ns < w.closes_ns
    WHERE greatest(i.start_ns, w.opens_ns) < i.end_ns
),

-- The windows that an interval touches are consecutive, so listing them is linear where a range join is quadratic.
later_windows AS (
    SELECT
        i.* EXCLUDE (opens_ns, closes_ns, label, window_number),
        unnest(generate_series(i.window_number + 1, w.window_number)) AS window_number
    FROM (SELECT * FROM first_windows WHERE end_ns > closes_ns) AS i
    ASOF INNER JOIN numbered_windows AS w ON i.lane = w.lane AND i.end_ns > w.opens_ns
),

overlaps_of_windows AS (
    SELECT * FROM first_windows
    UNION ALL BY NAME
    SELECT
        i.*,
        w.* EXCLUDE (lane, window_number)
    FROM later_windows AS i
    INNER JOIN numbered_windows AS w ON i.window_number = w.window_number
)

SELECT * EXCLUDE (opens_ns, closes_ns, window_number)
    REPLACE (greatest(start_ns, opens_ns) AS start_ns, least(end_ns, closes_ns) AS end_ns)
FROM overlaps_of_windows;

-- Disjoint parts of `claims`, with all their columns: each instant goes to the open claim with the lowest `priority`.
-- Priorities must differ within a lane. The cost grows with the number of claims that are open at once.
CREATE MACRO interval_winners(claims) AS TABLE
WITH ranked_claims AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER (ORDER BY lane, priority) AS claim_number
    FROM query_table(claims)
    WHERE end_ns > start_ns
),

claim_edges AS MATERIALIZED (
    SELECT
        *,
        row_number() OVER in_time AS edge,
        lead(at_ns) OVER in_time AS next_ns
    FROM (SELECT DISTINCT lane, unnest([start_ns, end_ns]) AS at_ns FROM ranked_claims) AS instants
    WINDOW in_time AS (ORDER BY lane, at_ns)
),

won_edges AS (
    SELECT
        edge,
        min(claim_number) AS claim_number
    FROM (
        -- With one join for each end, DuckDB may pair all edges with each other first.
        SELECT
            c.claim_number,
            unnest(range(min(e.edge), max(e.edge))) AS edge
        FROM (SELECT claim_number, lane, unnest([start_ns, end_ns]) AS at_ns FROM ranked_claims) AS c
        INNER JOIN claim_edges AS e ON c.lane = e.lane AND c.at_ns = e.at_ns
        GROUP BY c.claim_number
    ) AS claimed_edges
    GROUP BY edge
),

won_runs AS (
    SELECT
        w.claim_number,
        min(e.at_ns) AS start_ns,
        max(e.next_ns) AS end_ns
    FROM (
        SELECT *, edge - row_number() OVER (ORDER BY claim_number, edge) AS run FROM won_edges
    ) AS w
    INNER JOIN claim_edges AS e ON w.edge = e.edge
    GROUP BY w.claim_number, w.run
)

SELECT c.* EXCLUDE (priority, claim_number) REPLACE (r.start_ns AS start_ns, r.end_ns AS end_ns)
FROM won_runs AS r
INNER JOIN ranked_claims AS c ON r.claim_number = c.claim_number;
