-- One row per step that a serving engine marks with host ranges, and what the range's name says of it.
-- version: 1
-- grain: step_id
-- scope: private
WITH known_names AS MATERIALIZED (
    SELECT
        name,
        -- vLLM: execute_context_2(512)_generation_30(30), or execute_542_context_2(sq512...)_generation_30(sq30...).
        regexp_extract(name, '^execute_(?:\d+_)?context_\d+\((?:sq)?(\d+).*_generation_\d+\((?:sq)?(\d+)', ['context', 'generation']) AS vllm,
        -- SGLang: step[EXTEND bs=2 toks=512], step[DECODE bs=30].
        regexp_extract(name, '^step\[([A-Z_]+) bs=(\d+)(?: toks=(\d+))?', ['mode', 'requests', 'tokens']) AS sglang,
        TRY_CAST(vllm['context'] AS INTEGER) AS context_tokens,
        TRY_CAST(vllm['generation'] AS INTEGER) AS generation_tokens,
        CASE
            WHEN (context_tokens > 0 AND generation_tokens > 0) OR sglang['mode'] = 'MIXED' THEN 'mixed'
            WHEN context_tokens > 0 OR sglang['mode'] = 'EXTEND' THEN 'prefill'
            WHEN generation_tokens > 0 OR sglang['mode'] IN ('DECODE', 'TARGET_VERIFY') THEN 'decode'
        END AS kind,
        -- vllm-ascend's scopes have no counts.
        name = 'prepare input' AS is_scope,
        name IN ('post process', 'sample_token', 'draft_token') AS is_sequel
    FROM (SELECT DISTINCT name FROM framework_calls) AS names
),

marks AS (
    SELECT
        c.start_ns,
        c.end_ns,
        n.*,
        n.kind IS NOT NULL OR (n.is_scope AND NOT bool_or(n.kind IS NOT NULL) OVER ()) AS opens
    FROM framework_calls AS c
    INNER JOIN known_names AS n USING (name)
    WHERE n.kind IS NOT NULL OR n.is_scope OR n.is_sequel OR n.name = 'forward'
),

numbered AS (
    SELECT
        *,
        sum(CAST(opens AS INTEGER)) OVER (ORDER BY start_ns ASC, opens DESC ROWS UNBOUNDED PRECEDING) AS step_id
    FROM marks
)

SELECT
    CAST(step_id AS BIGINT) AS step_id,
    min(start_ns) AS start_ns,
    max(end_ns) AS end_ns,
    max(kind) AS kind,
    max(coalesce(
        CAST(context_tokens AS BIGINT) + generation_tokens,
        TRY_CAST(sglang['tokens'] AS BIGINT),
        if(sglang['mode'] = 'DECODE', TRY_CAST(sglang['requests'] AS BIGINT), NULL)
    )) AS tokens
FROM numbered
WHERE step_id > 0
GROUP BY step_id
