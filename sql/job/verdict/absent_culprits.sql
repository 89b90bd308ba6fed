-- One row per job whose ranks wait for one particular rank that was not captured, as their longest wait tasks show.
-- version: 1
-- grain: job_id
-- scope: private
WITH peer_waits AS (
    SELECT
        w.job_id,
        w.capture_id,
        group_key(o.group_hash, o.group_name, o.name) AS group_key,
        op_uid,
        t.dst_rank,
        max(t.duration_ns) AS wait_ns
    FROM wait_causes AS w
    INNER JOIN comm_ops AS o USING (capture_id, op_uid)
    INNER JOIN comm_tasks AS t USING (capture_id, op_uid)
    WHERE w.cause = 'missing_rank' AND t.name = 'Notify_Wait' AND t.dst_rank <> t.src_rank
    GROUP BY ALL
),

-- A call that waits about as long for two peers does not say which of them was late.
longest_waits AS (
    SELECT
        job_id,
        capture_id,
        group_key,
        CASE
            WHEN coalesce(max(wait_ns, 2)[2], 0) <= (1 - threshold('missing_lead_share')) * max(wait_ns) THEN arg_max(dst_rank, wait_ns)
        END AS local_rank,
        max(wait_ns) AS longest_ns
    FROM peer_waits
    GROUP BY job_id, capture_id, group_key, op_uid
),

-- Tasks count ranks within their group. Without the framework's list of members, a group is taken for a range of ranks
-- if its loaded ranks fit that.
ranges AS (
    SELECT
        job_id,
        group_key,
        min(rank - local_rank) AS first_rank
    FROM member_groups
    GROUP BY ALL
    HAVING first_rank = max(rank - local_rank) AND count(rank - local_rank) > 1
),

awaited AS (
    SELECT
        l.job_id,
        coalesce(m.global_rank, r.first_rank + l.local_rank) AS rank,
        sum(l.longest_ns) AS wait_ns
    FROM longest_waits AS l
    LEFT JOIN ranges AS r USING (job_id, group_key)
    LEFT JOIN group_members AS m
        ON l.capture_id = m.capture_id AND l.group_key = coalesce(m.group_hash, m.group_name) AND l.local_rank = m.local_rank
    GROUP BY ALL
),

chief AS (
    SELECT * FROM awaited
    QUALIFY
        wait_ns >= threshold('missing_peer_share') * sum(wait_ns) OVER (PARTITION BY job_id)
        AND row_number() OVER (PARTITION BY job_id ORDER BY wait_ns DESC, rank ASC) = 1
)

SELECT
    job_id,
    rank
FROM chief
ANTI JOIN job_peers USING (job_id, rank)
WHERE rank IS NOT NULL
