-- One row per kernel that was launched inside an attention, convolution or matmul operator of the framework.
-- version: 1
-- grain: task_uid
-- scope: private
WITH operators AS (
    SELECT
        call_uid,
        name,
        thread_id,
        start_ns,
        end_ns
    FROM host_calls
    WHERE level = 'op'
),

names AS (
    SELECT
        name,
        CASE
            WHEN regexp_matches(
                lower(name), 'flash_attention|fusion_attention|flashattn|xformers_flash|efficient_attention|flash2attn'
            ) THEN 'fa'
            WHEN contains(lower(name), 'aten::conv') THEN 'conv'
            WHEN regexp_matches(lower(name), 'aten::(addmm|bmm|mm|matmul)') THEN 'matmul'
        END AS family
    FROM (SELECT DISTINCT name FROM operators) AS seen
),

-- Without those that lie inside another, the first to end after an instant is the earliest that can contain it.
outermost AS (
    SELECT
        o.thread_id,
        o.start_ns,
        o.end_ns,
        n.family
    FROM operators AS o
    INNER JOIN names AS n USING (name)
    WHERE n.family IS NOT NULL
    QUALIFY o.end_ns > coalesce(max(o.end_ns) OVER (
        PARTITION BY o.thread_id ORDER BY o.start_ns ASC, o.end_ns DESC, o.call_uid ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), -1)
),

launched AS (
    SELECT
        l.task_uid,
        o.thread_id,
        o.start_ns AS launch_ns
    FROM rec_links AS l
    INNER JOIN operators AS o USING (call_uid)
    WHERE l.task_uid IS NOT NULL
)

SELECT
    l.task_uid,
    f.family
FROM launched AS l
ASOF INNER JOIN outermost AS f ON l.thread_id = f.thread_id AND l.launch_ns <= f.end_ns
WHERE f.start_ns <= l.launch_ns
