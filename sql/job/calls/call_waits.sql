-- One row per communication call and rank, with its wait: by the matched calls where there are any, else by its own records.
-- version: 1
-- grain: capture_id, op_uid
-- scope: private
SELECT
    g.job_id,
    o.capture_id,
    o.rank,
    o.device_id,
    o.op_uid,
    g.group_name,
    o.name,
    o.is_p2p,
    o.step_id,
    o.start_ns,
    o.duration_ns,
    s.last_member,
    s.absent_ns,
    CASE WHEN s.member IS NOT NULL THEN CAST(hash(s.channel, s.position) >> 1 AS BIGINT) END AS meeting_id,
    coalesce(s.member IS NOT NULL OR g.size = 1, FALSE) AS is_matched,
    CASE WHEN s.member IS NOT NULL THEN s.is_complete ELSE is_matched END AS is_complete,
    CASE WHEN s.member IS NOT NULL THEN s.early_ns + s.absent_ns WHEN g.size = 1 THEN 0 ELSE o.own_wait_ns END AS wait_ns,
    -- At level 0 the loaded ranks may all have waited for one that is not loaded, and nothing shows it.
    coalesce(
        s.is_complete OR g.size = 1 OR (is_matched AND m.job_size >= m.world_size) OR if(is_matched, s.latest_wait_ns, o.own_wait_ns) >= 0,
        FALSE
    ) AS knows_wait
FROM comm_ops AS o
INNER JOIN member_groups AS g
    ON
        o.capture_id = g.capture_id AND o.device_id = g.device_id
        AND group_key(o.group_hash, o.group_name, o.name) = g.group_key
INNER JOIN member_stages AS m ON g.member = m.member
LEFT JOIN shared_calls AS s ON g.member = s.member AND o.op_uid = s.op_uid
WHERE NOT o.is_warmup
