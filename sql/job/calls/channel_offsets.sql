-- One row per channel and device: how its calls line up with those of the channel's leader, the rank that recorded the
-- most. Ranks leave a call together, so in the right line-up their ends differ by a constant: that of their clocks.
-- version: 1
-- grain: channel, member
-- scope: private
WITH counted AS (
    SELECT
        channel,
        member,
        count(*) AS calls,
        low_median(end_ns) AS middle_ns,
        (count(*) + 1) // 2 AS middle
    FROM channel_calls
    GROUP BY channel, member
),

led AS (
    SELECT
        *,
        first_value(member) OVER (PARTITION BY channel ORDER BY calls DESC, member ASC) AS leader,
        max(calls) OVER (PARTITION BY channel) - calls AS missed
    FROM counted
),

leading_calls AS (
    SELECT
        c.channel,
        c.position,
        c.end_ns
    FROM channel_calls AS c
    SEMI JOIN led AS l ON c.channel = l.channel AND c.member = l.leader
),

-- A profiler that started late missed the first calls and numbers the rest anew. The wall clock only proposes a shift.
proposed AS (
    SELECT
        l.channel,
        l.member,
        l.leader,
        l.calls,
        l.missed,
        arg_min(c.position, (abs(c.end_ns - l.middle_ns), c.position)) - l.middle AS nearest
    FROM led AS l
    INNER JOIN leading_calls AS c ON l.channel = c.channel
    GROUP BY l.channel, l.member, l.leader, l.calls, l.missed, l.middle
),

shifts AS (
    SELECT
        channel,
        member,
        leader,
        calls,
        unnest(CASE
            WHEN calls >= 3 THEN list_distinct([0, missed, nearest])
            WHEN missed > 0 THEN [nearest]
            ELSE [0]
        END) AS shift
    FROM proposed
),

tried AS (
    SELECT
        s.channel,
        s.member,
        s.leader,
        s.shift,
        count(*) AS pairs,
        quantile_disc(c.end_ns - l.end_ns, [0.1, 0.5, 0.9]) AS gaps,
        mad(c.end_ns - l.end_ns) AS scatter_ns,
        max(c.duration_ns) AS longest_ns
    FROM channel_calls AS c
    INNER JOIN shifts AS s ON c.channel = s.channel AND c.member = s.member
    INNER JOIN leading_calls AS l ON c.channel = l.channel AND c.position + s.shift = l.position
    GROUP BY s.channel, s.member, s.leader, s.shift, s.calls
    HAVING pairs >= least(s.calls, 3)
)

SELECT
    channel,
    member,
    leader,
    shift,
    gaps[2] AS offset_ns,
    -- Too few calls to show their scatter are only known to have overlapped.
    greatest(gaps[2] - gaps[1], gaps[3] - gaps[2], CASE WHEN pairs < 3 THEN longest_ns END) AS uncertainty_ns
FROM tried
-- A shift has to fit much better than none.
QUALIFY row_number() OVER (
    PARTITION BY channel, member ORDER BY CASE WHEN shift = 0 THEN scatter_ns ELSE 4 * scatter_ns + 20000 END, shift
) = 1
