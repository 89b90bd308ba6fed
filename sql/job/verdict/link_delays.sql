-- One row per device and step: the time that its links lost against like links of its job.
-- version: 1
-- grain: member, step_id
-- scope: private
WITH links AS (
    SELECT
        p.job_id,
        p.member,
        m.step_id,
        m.transport,
        coalesce(m.group_hash, m.group_name) AS group_key,
        sum(m.size_bytes) AS size_bytes,
        sum(m.duration_ns) AS duration_ns
    FROM comm_matrix AS m
    INNER JOIN job_peers AS p ON m.capture_id = p.capture_id AND m.device_id = p.device_id
    WHERE m.transport <> 'LOCAL' AND m.size_bytes > 0 AND m.duration_ns > 0
    GROUP BY p.job_id, p.member, m.step_id, m.transport, group_key, m.src_rank, m.dst_rank
),

usual AS (
    SELECT
        job_id,
        step_id,
        transport,
        group_key,
        low_median(size_bytes) AS size_bytes,
        low_median(duration_ns / size_bytes) AS ns_per_byte
    FROM links
    GROUP BY job_id, step_id, transport, group_key
),

-- A group's links work side by side, so their losses are averaged. A link that carries little is slow by its latency.
lost AS (
    SELECT
        l.member,
        l.step_id,
        sum(CASE
            WHEN l.size_bytes >= threshold('slow_link_bytes_share') * u.size_bytes
                AND l.duration_ns >= threshold('slow_link_ratio') * l.size_bytes * u.ns_per_byte
                THEN l.duration_ns - CAST(l.size_bytes * u.ns_per_byte AS BIGINT)
            ELSE 0
        END) // count(*) AS lost_ns
    FROM links AS l
    INNER JOIN usual AS u USING (job_id, step_id, transport, group_key)
    GROUP BY l.member, l.step_id, l.transport, l.group_key
)

SELECT
    member,
    step_id,
    CAST(sum(lost_ns) AS BIGINT) AS link_ns
FROM lost
GROUP BY member, step_id
