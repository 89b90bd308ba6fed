-- One row per device that a chain of shared calls ties to the lowest rank of its job: how far its clock is ahead of that one's.
-- version: 1
-- grain: member
-- scope: private
WITH RECURSIVE ties AS (
    SELECT
        unnest([leader, member]) AS known,
        unnest([member, leader]) AS member,
        unnest([offset_ns, -offset_ns]) AS offset_ns,
        uncertainty_ns
    FROM channel_offsets
    WHERE channel_offsets.member <> leader
),

-- Tensor, data, pipeline and expert groups tie any two ranks within a few hops. Each round keeps a rank's best chain.
chains AS (
    SELECT
        min(p.member) AS member,
        0 AS hops,
        CAST(0 AS BIGINT) AS offset_ns,
        CAST(0 AS BIGINT) AS uncertainty_ns
    FROM job_peers AS p
    SEMI JOIN ties AS t ON p.member = t.member
    GROUP BY p.job_id
    UNION ALL
    SELECT
        t.member,
        min(c.hops) + 1 AS hops,
        arg_min(c.offset_ns + t.offset_ns, (c.uncertainty_ns + t.uncertainty_ns, t.known, t.offset_ns)) AS offset_ns,
        min(c.uncertainty_ns + t.uncertainty_ns) AS uncertainty_ns
    FROM chains AS c
    INNER JOIN ties AS t ON c.member = t.known
    WHERE c.hops < 16
    GROUP BY t.member
)

SELECT
    c.member,
    arg_min(c.offset_ns, (c.uncertainty_ns, c.hops)) AS offset_ns,
    min(c.uncertainty_ns) AS uncertainty_ns
FROM chains AS c
SEMI JOIN ties AS t ON c.member = t.member
GROUP BY c.member
