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
            WHEN calls >= 3 AND nearest = 0 THEN list_distinct([0, missed])
            WHEN calls >= 3 THEN list_distinct([0, missed] || range(nearest - 2, nearest + 3))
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
),

-- The smaller the misfit the better. A shift has to fit much better than none, unless the wall clocks agree with it.
line_ups AS (
    SELECT
        *,
        gaps[2] AS offset_ns,
        if(shift = 0 OR abs(offset_ns) <= same_clock_ns, scatter_ns, 4 * scatter_ns + 1000) AS misfit_ns,
        first_value(offset_ns) OVER best_first AS best_offset_ns,
        first_value(misfit_ns) OVER best_first AS best_misfit_ns,
        row_number() OVER best_first = 1 AS is_best
    FROM tried
    CROSS JOIN (SELECT threshold('same_clock_ns') AS same_clock_ns) AS t
    WINDOW best_first AS (PARTITION BY channel, member ORDER BY misfit_ns, abs(offset_ns), shift)
)

SELECT
    channel,
    member,
    leader,
    shift,
    offset_ns,
    greatest(
        gaps[2] - gaps[1],
        gaps[3] - gaps[2],
        -- Too few calls to show their scatter are only known to have overlapped.
        CASE WHEN pairs < 3 THEN longest_ns END,
        -- Where iterations are all alike, another line-up fits as well and may be the true one.
        max(CASE
            WHEN scatter_ns <= best_misfit_ns AND abs(best_offset_ns) > same_clock_ns
                THEN abs(offset_ns - best_offset_ns)
        END) OVER (PARTITION BY channel, member)
    ) AS uncertainty_ns
FROM line_ups
QUALIFY is_best
