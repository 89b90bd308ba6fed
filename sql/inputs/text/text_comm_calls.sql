-- One row per communication call: those of the trace, and those of the kernel table that the trace lacks.
-- version: 1
-- grain: op_uid
WITH trace_calls AS (
    SELECT
        s.pid,
        s.tid,
        d.device_id,
        s.name,
        s.start_ns,
        s.duration,
        s.thread,
        from_json(
            s.args,
            '{"connection_id": "BIGINT", "model id": "BIGINT", "data_type": "VARCHAR", "alg_type": "VARCHAR",
            "count": "BIGINT", "relay": "VARCHAR", "retry": "VARCHAR", "rank_size": "BIGINT"}'
        ) AS a,
        row_number() OVER (PARTITION BY d.device_id, s.name ORDER BY s.start_ns, s.row_id) AS run
    FROM text_slices AS s
    LEFT JOIN text_process_devices AS d USING (pid)
    WHERE s.kind = 'comm_op'
),

table_calls AS (
    SELECT
        device_id,
        name,
        op_type,
        model_id,
        start_ns,
        duration,
        row_number() OVER (PARTITION BY device_id, name ORDER BY start_ns, row_id) AS run
    FROM text_table_rows
    WHERE is_comm_op
),

all_calls AS (
    SELECT
        t.pid,
        t.tid,
        device_id,
        name,
        k.op_type,
        coalesce(t.a['model id'], k.model_id) AS model_id,
        coalesce(t.start_ns, k.start_ns) AS start_ns,
        coalesce(t.duration, k.duration) AS duration,
        t.a,
        coalesce(contains(t.thread, ' Aicpu '), FALSE) AS is_aicpu,
        -- A lane is named by the group's string or its hash. Older traces only number the lanes, differently on each rank.
        nullif(
            regexp_replace(regexp_extract(t.thread, '^Group (.+?)( Aicpu)? Communication$', 1), '^[0-9]{1,4}$', ''), ''
        ) AS lane_group,
        row_number() OVER (ORDER BY device_id, coalesce(t.start_ns, k.start_ns), name, run) AS op_uid
    FROM trace_calls AS t
    FULL JOIN table_calls AS k USING (device_id, name, run)
),

numbered_calls AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY name ORDER BY op_uid) AS occurrence,
        hash_digits_in(name) AS digits
    FROM all_calls
),

lane_hashes AS (
    SELECT
        lane_group,
        stated_group_hash(lane_group) AS group_hash
    FROM (SELECT DISTINCT lane_group FROM all_calls) AS m
),

known_hashes AS (
    SELECT group_hash FROM hashed_groups
    UNION DISTINCT
    SELECT group_hash FROM reported_calls
),

groups_by_digits AS (
    SELECT
        right(group_hash, 3) AS digits,
        min(group_hash) AS group_hash
    FROM known_hashes
    GROUP BY digits
    HAVING count(*) = 1
),

calls_with_hash AS (
    SELECT
        o.*,
        coalesce(r.group_hash, l.group_hash, g.group_hash) AS group_hash
    FROM numbered_calls AS o
    LEFT JOIN reported_calls AS r USING (name, occurrence)
    LEFT JOIN lane_hashes AS l USING (lane_group)
    LEFT JOIN groups_by_digits AS g USING (digits)
)

SELECT
    o.op_uid,
    o.pid,
    o.tid,
    o.device_id,
    o.name,
    coalesce(o.op_type, comm_type_in(o.name)) AS op_type,
    -- If nothing else names the group, use the three digits in the call's name, which are the same on every rank.
    coalesce(g.group_name, o.lane_group, o.group_hash, o.digits) AS group_name,
    o.group_hash,
    o.is_aicpu OR coalesce(contains(o.name, 'AicpuKernel'), FALSE) AS is_aicpu,
    o.a['connection_id'] AS connection_id,
    o.model_id,
    o.start_ns,
    0 AS start_frac,
    o.duration,
    stated_end(o.start_ns, o.duration, s.end_ns) AS stated_end_ns,
    o.a['data_type'] AS data_type,
    o.a['alg_type'] AS alg_type,
    o.a['count'] AS element_count,
    CAST(try_cast(o.a['relay'] AS BOOLEAN) AS BIGINT) AS relay,
    CAST(try_cast(o.a['retry'] AS BOOLEAN) AS BIGINT) AS retry,
    o.a['rank_size'] AS rank_size
FROM calls_with_hash AS o
ASOF LEFT JOIN (SELECT * FROM text_overlap_slices WHERE name = 'Communication') AS s
    ON o.device_id = s.device_id AND o.start_ns >= s.start_ns
LEFT JOIN hashed_groups AS g ON o.group_hash = g.group_hash
