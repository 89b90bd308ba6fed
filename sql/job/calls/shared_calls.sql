-- One row per call and device, for the calls that were found on several ranks. The one that spent least time in a call
-- came last.
-- version: 1
-- grain: member, op_uid
-- scope: private
WITH lined_up AS NOT MATERIALIZED (
    SELECT
        c.* REPLACE (CAST(c.position + o.shift AS INTEGER) AS position),
        c.member = o.leader AS is_leader,
        c.end_ns - o.offset_ns AS common_end_ns
    FROM channel_calls AS c
    INNER JOIN channel_offsets AS o ON c.channel = o.channel AND c.member = o.member
),

-- Calls that did not overlap are not one call: one rank lost a record before them, so its numbers are off.
met AS NOT MATERIALIZED (
    SELECT c.*
    FROM lined_up AS c
    INNER JOIN lined_up AS l ON c.channel = l.channel AND c.position = l.position
    WHERE
        l.is_leader
        AND greatest(c.common_end_ns - c.duration_ns, l.common_end_ns - l.duration_ns)
        <= least(c.common_end_ns, l.common_end_ns) + CAST(threshold('call_match_ns') AS BIGINT)
),

meetings AS (
    SELECT
        channel,
        position,
        count(*) AS ranks,
        min(duration_ns) AS shortest_ns,
        max(duration_ns) - shortest_ns AS lead_ns,
        CAST(sum(duration_ns) AS BIGINT) - ranks * shortest_ns AS all_waits_ns,
        arg_min(member, (duration_ns, member)) AS latest,
        ranks >= max(size) AS is_complete,
        arg_min_null(own_wait_ns, (duration_ns, member)) AS latest_wait_ns,
        -- If the last of the loaded ranks waited too, it waited for a rank that is not loaded.
        if(NOT is_complete, coalesce(latest_wait_ns, 0), 0) AS absent_ns
    FROM met
    GROUP BY channel, position
    HAVING ranks > 1
)

SELECT
    c.member,
    c.op_uid,
    c.channel,
    c.position,
    c.is_p2p,
    c.step_id,
    c.end_ns - c.duration_ns AS start_ns,
    c.duration_ns - m.shortest_ns AS early_ns,
    m.shortest_ns,
    m.lead_ns,
    m.absent_ns,
    m.is_complete,
    m.latest_wait_ns,
    CASE WHEN m.absent_ns <= m.lead_ns THEN m.latest END AS last_member,
    CASE WHEN c.member = last_member THEN m.all_waits_ns END AS caused_ns
FROM met AS c
INNER JOIN meetings AS m ON c.channel = m.channel AND c.position = m.position
