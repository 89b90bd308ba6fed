-- One row per AI CPU record that can still match when the forward scan reaches it, with the first interval left to it.
-- version: 1
-- grain: key, turn
-- scope: private
-- The scan drops an interval for good once any record has ended after it, so the latest end so far says which are left.
WITH scanned AS (
    SELECT
        k.key,
        a.position,
        a.probe,
        row_number() OVER by_start AS place,
        max(a.probe) OVER (by_start ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier_reach,
        max(a.probe) OVER (by_start ROWS UNBOUNDED PRECEDING) AS reach
    FROM aicpu_records AS a
    INNER JOIN aicpu_keys AS k USING (is_cut, device_id, stream_id, task_id)
    WHERE a.start_ns IS NOT NULL AND a.end_ns IS NOT NULL
    WINDOW by_start AS (PARTITION BY k.key ORDER BY a.start_ms, a.position)
),

-- A burst begins at an interval that no earlier record can have used, so bursts are independent of each other.
claims AS (
    SELECT
        s.key,
        s.position,
        s.probe,
        i.number,
        row_number() OVER by_place AS turn,
        sum(CASE WHEN i.opens <= s.earlier_reach THEN 0 ELSE 1 END) OVER by_place AS burst,
        CASE WHEN i.number = lag(i.number) OVER by_place THEN 1 ELSE 0 END AS repeats
    FROM scanned AS s
    ASOF INNER JOIN (SELECT * FROM aicpu_intervals WHERE outlasts_earlier) AS i ON s.key = i.key AND s.reach <= i.closes
    WHERE i.opens <= s.probe
    WINDOW by_place AS (PARTITION BY s.key ORDER BY s.place ROWS UNBOUNDED PRECEDING)
)

SELECT
    key,
    turn,
    position,
    probe,
    number,
    -- From the first record that claims an interval a second time, the rest of the burst is contested.
    CAST(sum(repeats) OVER (PARTITION BY key, burst ORDER BY turn ROWS UNBOUNDED PRECEDING) AS BIGINT) AS repeats_so_far,
    repeats = 1 AS is_repeat,
    max(turn) OVER (PARTITION BY key, burst) AS last_turn,
    max(probe) OVER (PARTITION BY key, burst) AS burst_reach
FROM claims
