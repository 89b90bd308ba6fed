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
