-- One row per call that other loaded ranks may have made too. A channel's calls come in one order on all its ranks:
-- it is a group's collectives, or what one rank of a group sends to another.
-- version: 1
-- grain: member, op_uid
-- scope: private
WITH calls AS NOT MATERIALIZED (
    SELECT
        g.member,
        g.capture_id,
        g.loaded_rank,
        g.size,
        coalesce(g.size, g.ranks_loaded) = 2 AS is_pair,
        hash(g.job_id, g.group_key, o.is_aicpu) AS group_id,
        o.op_uid,
        o.kind,
        o.is_p2p,
        o.step_id,
        o.start_ns,
        o.duration_ns,
        o.own_wait_ns
    FROM comm_ops AS o
    INNER JOIN member_groups AS g
        ON
            o.capture_id = g.capture_id AND o.device_id = g.device_id
            AND group_key(o.group_hash, o.group_name, o.name) = g.group_key
    SEMI JOIN job_peers AS p ON g.member = p.member
    WHERE NOT o.is_warmup AND g.ranks_loaded > 1
),

-- In a larger group only the tasks say who the partner is.
partners AS (
    SELECT
        c.member,
        c.op_uid,
        min(t.src_rank) AS own_rank,
        min(t.dst_rank) AS other_rank
    FROM comm_tasks AS t
    INNER JOIN calls AS c ON t.capture_id = c.capture_id AND t.op_uid = c.op_uid
    WHERE c.is_p2p AND NOT c.is_pair AND t.src_rank <> t.dst_rank
    GROUP BY c.member, c.op_uid
    HAVING min(t.dst_rank) = max(t.dst_rank)
),

channelled AS (
    SELECT
        c.*,
        CASE WHEN c.is_pair THEN c.loaded_rank ELSE p.own_rank END AS here,
        CASE WHEN c.is_pair THEN 1 - c.loaded_rank ELSE p.other_rank END AS there,
        CASE
            WHEN c.is_p2p IS NOT TRUE THEN c.group_id
            WHEN c.kind = 'send' THEN text_hash(concat_ws(' ', c.group_id, here, 'to', there))
            WHEN c.kind = 'receive' THEN text_hash(concat_ws(' ', c.group_id, there, 'to', here))
            ELSE text_hash(concat_ws(' ', c.group_id, least(here, there), 'with', greatest(here, there)))
        END AS channel
    FROM calls AS c
    LEFT JOIN partners AS p ON c.member = p.member AND c.op_uid = p.op_uid
    WHERE c.is_p2p IS NOT TRUE OR c.is_pair OR p.op_uid IS NOT NULL
)

SELECT
    member,
    op_uid,
    channel,
    CAST(row_number() OVER (PARTITION BY channel, member ORDER BY start_ns, op_uid) AS INTEGER) AS position,
    coalesce(is_p2p, FALSE) AS is_p2p,
    CAST(CASE WHEN is_p2p THEN 2 ELSE size END AS INTEGER) AS size,
    step_id,
    start_ns + duration_ns AS end_ns,
    duration_ns,
    own_wait_ns
FROM channelled
