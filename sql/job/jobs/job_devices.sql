-- One row per device, with its job; and one per capture that has no device.
-- version: 1
-- grain: capture_id, device_id
-- scope: private
WITH activity AS (
    SELECT
        capture_id,
        min(start_ns) AS start_ns,
        max(end_ns) AS end_ns
    FROM steps
    GROUP BY capture_id
),

places AS (
    SELECT
        capture_id,
        min(rank) AS rank,
        min(device_id) AS device_id
    FROM devices
    GROUP BY capture_id
),

-- No two captures of one job have the same seat.
recordings AS (
    SELECT
        c.capture_id,
        c.path,
        c.host,
        coalesce(CAST(p.rank AS VARCHAR), concat(c.host, '/', p.device_id)) AS seat,
        least(c.start_ns, a.start_ns) AS from_ns,
        greatest(c.end_ns, a.end_ns, c.start_ns) AS until_ns
    FROM captures AS c
    LEFT JOIN activity AS a ON c.capture_id = a.capture_id
    LEFT JOIN places AS p ON c.capture_id = p.capture_id
),

-- The clocks of two hosts may be this far apart.
gaps AS (
    SELECT
        *,
        coalesce(from_ns - 30000000000 > max(until_ns) OVER earlier, TRUE) AS opens_period,
        coalesce(from_ns <= max(until_ns) OVER earlier_of_seat, FALSE) AS overlaps_itself
    FROM recordings
    WINDOW
        earlier AS (ORDER BY from_ns, capture_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        earlier_of_seat AS (
            PARTITION BY seat ORDER BY from_ns, capture_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        )
),

periods AS (
    SELECT
        *,
        sum(CAST(opens_period AS INTEGER)) OVER (ORDER BY from_ns, capture_id) AS period
    FROM gaps
),

-- Recordings of one seat that overlap are of jobs that ran side by side: their folders order them, not their clocks.
turns AS (
    SELECT
        *,
        CASE WHEN NOT bool_or(overlaps_itself) OVER (PARTITION BY period) THEN from_ns END AS turn
    FROM periods
),

takes AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY period, seat ORDER BY turn, path, capture_id) AS take,
        count(*) OVER (PARTITION BY period, seat) AS seat_takes
    FROM turns
),

-- A period holds as many jobs as its most often recorded seat has recordings.
anchors AS (
    SELECT * FROM takes
    QUALIFY dense_rank() OVER (PARTITION BY period ORDER BY seat_takes DESC, seat ASC) = 1
),

anchored AS (
    SELECT
        t.capture_id,
        t.host,
        t.period,
        t.seat,
        t.from_ns,
        t.until_ns,
        a.take
    FROM takes AS t
    INNER JOIN anchors AS a ON t.period = a.period AND (t.seat_takes < a.seat_takes OR t.take = a.take)
    QUALIFY row_number() OVER (
        PARTITION BY t.capture_id
        ORDER BY abs(t.turn - a.turn), levenshtein(parse_dirpath(t.path), parse_dirpath(a.path)), a.take
    ) = 1
),

seated AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY period, take, seat ORDER BY from_ns, capture_id) AS spare
    FROM anchored
),

named AS (
    SELECT
        capture_id,
        host,
        from_ns,
        until_ns,
        concat_ws(
            '-', 'job', strftime(make_timestamp(min(from_ns) OVER job // 1000), '%Y%m%d-%H%M%S'),
            left(md5(min(capture_id) OVER job), 6)
        ) AS job_id
    FROM seated
    WINDOW job AS (PARTITION BY period, take, spare)
)

SELECT
    n.job_id,
    n.capture_id,
    n.host,
    n.from_ns,
    n.until_ns,
    d.device_id,
    d.rank,
    CAST(row_number() OVER (ORDER BY n.job_id, d.rank, n.host, d.device_id, n.capture_id) AS INTEGER) AS member,
    count(d.device_id) OVER (PARTITION BY n.job_id) AS job_size
FROM named AS n
LEFT JOIN devices AS d ON n.capture_id = d.capture_id
