-- One row per device and step. Steps do not nest; a capture in which none is marked or found has one, its whole span.
-- version: 2
-- grain: device_id, step_id
WITH work AS (
    SELECT
        device_id,
        step_id,
        bool_or(phase IN ('backward', 'optimizer')) AS is_training,
        max(tokens) FILTER (requests IS NOT NULL) AS tokens,
        max(tokens / requests) AS tokens_a_request,
        bool_or(has_decode) AS has_decode,
        bool_or(has_prefill) AS has_prefill
    FROM part_totals
    GROUP BY device_id, step_id
),

passes AS (
    SELECT
        device_id,
        step_id,
        sum(tokens) AS tokens
    FROM layers
    WHERE phase = 'forward' AND layer = 0
    GROUP BY device_id, step_id
),

graph_streams AS (
    SELECT
        device_id,
        step_id,
        stream_id,
        min(task_id) AS first_task_id,
        max(task_id) AS last_task_id
    FROM kernels
    WHERE model_id IS NOT NULL
    GROUP BY device_id, step_id, stream_id
),

-- A Triton kernel in a replay has no model id and no state. It has the graph's stream, and a task id among the graph's.
replays AS (
    SELECT
        k.device_id,
        k.step_id,
        avg(CAST(coalesce(
            k.model_id IS NOT NULL
            OR (k.is_dynamic IS NULL AND k.task_id BETWEEN g.first_task_id - 8 AND g.last_task_id + 8), FALSE
        ) AS INTEGER)) AS replayed_share
    FROM kernels AS k
    LEFT JOIN graph_streams AS g USING (device_id, step_id, stream_id)
    WHERE NOT k.is_warmup
    GROUP BY k.device_id, k.step_id
),

launched AS (
    SELECT
        device_id,
        step_id,
        issue_ns IS NOT NULL AND NOT is_replayed AS is_launched,
        if(is_launched, issue_ns, start_ns) AS at_ns
    FROM work_launches
    WHERE step_id IS NOT NULL AND start_ns >= (SELECT min(r.start_ns) FROM serving_ranges AS r)
),

-- A range speaks of the step that holds most of what was launched since it began. A replay's kernels have no launch.
range_steps AS (
    SELECT
        w.device_id,
        w.step_id,
        r.kind,
        r.tokens
    FROM launched AS w
    ASOF INNER JOIN serving_ranges AS r ON w.at_ns >= r.start_ns
    WHERE r.kind IS NOT NULL
    GROUP BY w.device_id, w.step_id, r.step_id, r.kind, r.tokens
    QUALIFY row_number() OVER (
        PARTITION BY w.device_id, r.step_id
        ORDER BY count_if(w.is_launched) DESC, count(*) DESC, w.step_id ASC
    ) = 1
),

stated AS (
    SELECT
        device_id,
        step_id,
        if(min(kind) = max(kind), min(kind), 'mixed') AS kind,
        sum(tokens) AS tokens
    FROM range_steps
    GROUP BY device_id, step_id
)

SELECT
    s.device_id,                            -- NPU number on its host
    s.step_id,                              -- the framework's or the iteration's number, else counted from 1
    s.source,                               -- framework, iteration, marker, range (of a serving engine), pass (found from the kernels) or capture
    s.start_ns,                             -- ns since the epoch
    s.end_ns,                               -- ns since the epoch
    s.duration_ns,                          -- end_ns - start_ns
    s.is_host_range,                        -- if so, work belongs to the step in which it was launched, not run
    CASE
        WHEN w.is_training THEN 'train'
        WHEN n.kind IS NOT NULL THEN n.kind
        WHEN w.has_prefill AND w.has_decode THEN 'mixed'
        WHEN w.has_prefill OR w.tokens_a_request > threshold('decode_tokens') THEN 'prefill'
        WHEN w.has_decode OR w.tokens_a_request IS NOT NULL THEN 'decode'
    END AS kind,                            -- train, prefill, decode or mixed; by shapes alone, a mixed step looks like prefill
    CAST(coalesce(n.tokens, p.tokens, w.tokens) AS BIGINT) AS tokens,  -- on this device, over all micro-batches; from shapes, with a graph's padding
    r.replayed_share                        -- share of its kernels that a graph replayed, 0 to 1
FROM step_spans AS s
LEFT JOIN work AS w USING (device_id, step_id)
LEFT JOIN passes AS p USING (device_id, step_id)
LEFT JOIN replays AS r USING (device_id, step_id)
LEFT JOIN stated AS n USING (device_id, step_id)
