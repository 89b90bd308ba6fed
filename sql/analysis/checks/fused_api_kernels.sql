-- One row per group of kernels and fused torch_npu API that could replace the operators which launched them.
-- version: 1
-- grain: device_id, group_id, api
-- Each operator becomes a letter, so that a sequence of them is a regular expression.
WITH alphabet (letter, operators) AS (
    VALUES
    ('a', 'add'), ('c', 'contiguous'), ('C', 'cat'), ('d', 'dropout'), ('e', 'mean'), ('g', 'gelu'),
    ('G', 'group_norm'), ('h', 'chunk slice'), ('i', 'sigmoid'), ('k', 'masked_fill'), ('L', 'layer_norm'),
    ('m', 'mul div'), ('M', 'matmul bmm'), ('n', 'neg'), ('p', 'pow'), ('q', 'rsqrt'), ('r', 'reshape view'),
    ('R', 'reciprocal'), ('s', 'softmax'), ('t', 'permute transpose'), ('u', 'silu'), ('', 'to type_as')
),

patterns (pattern, replacement) AS (
    VALUES
    ('^M[amk]{0,3}sd?M', 'torch_npu.npu_fusion_attention'),
    ('^hh?nCm{0,2}a', 'torch_npu.npu_rotary_mul'),
    ('^p?e?a?qm', 'torch_npu.npu_rms_norm'),
    ('^hh?(um|mu|imm|mim)', 'torch_npu.npu_swiglu'),
    ('^hh?(gm|mg)', 'torch_npu.npu_geglu'),
    ('^(m?[ak]s|sm?[ak])', 'torch_npu.npu_scaled_masked_softmax'),
    ('^Gu', 'torch_npu.npu_group_norm_silu'),
    ('^aL', 'torch_npu.npu_add_layer_norm'),
    ('^aRm', 'optimizer.clip_grad_norm_fused_'),
    ('^mma', 'torch.addcmul'),
    ('^(tc?r|rc?t)', 'torch_npu.npu_confusion_transpose'),
    ('^g', 'torch_npu.fast_gelu')
),

letters AS (
    SELECT
        letter,
        'aten::' || unnest(flatten(list_transform(string_split(operators, ' '), LAMBDA name: [name, name || '_']))) AS name
    FROM alphabet
),

spelled AS MATERIALIZED (
    SELECT
        c.thread_id,
        c.start_ns,
        c.end_ns,
        row_number() OVER onward AS position,
        concat(
            coalesce(l.letter, '.'), lead(coalesce(l.letter, '.'), 1) OVER onward,
            lead(coalesce(l.letter, '.'), 2) OVER onward, lead(coalesce(l.letter, '.'), 3) OVER onward,
            lead(coalesce(l.letter, '.'), 4) OVER onward, lead(coalesce(l.letter, '.'), 5) OVER onward,
            lead(coalesce(l.letter, '.'), 6) OVER onward
        ) AS word
    FROM framework_calls AS c
    LEFT JOIN letters AS l ON c.name = l.name
    WHERE
        c.role IN ('operator', 'function', 'backward') AND NOT c.is_inside_operator AND NOT c.is_warmup
        AND l.letter IS DISTINCT FROM ''
    WINDOW onward AS (PARTITION BY c.thread_id ORDER BY c.start_ns, c.call_uid)
),

words AS (
    SELECT
        w.word,
        p.replacement,
        length(regexp_extract(w.word, p.pattern)) AS operators
    FROM (SELECT DISTINCT word FROM spelled) AS w
    INNER JOIN patterns AS p ON regexp_matches(w.word, p.pattern)
),

candidates AS (
    SELECT
        s.thread_id,
        s.start_ns,
        e.end_ns,
        w.replacement
    FROM spelled AS s
    INNER JOIN words AS w ON s.word = w.word
    INNER JOIN spelled AS e ON s.thread_id = e.thread_id AND s.position + w.operators - 1 = e.position
    UNION ALL
    SELECT
        thread_id,
        start_ns,
        end_ns,
        'torch_npu.optim.NpuFused' || name[16:-6] AS replacement
    FROM framework_calls
    WHERE
        starts_with(name, 'Optimizer.step#') AND NOT is_warmup
        AND name[16:-6] IN ('SGD', 'Adam', 'AdamW', 'AdamP', 'Adadelta', 'BertAdam', 'Lamb', 'RMSprop', 'RMSpropTF')
),

-- The runs of operators, and optimizer steps, that a fused API could replace. They do not overlap.
matches AS MATERIALIZED (
    SELECT * FROM candidates
    QUALIFY coalesce(max(end_ns) OVER (
        PARTITION BY thread_id ORDER BY start_ns ASC, end_ns DESC, replacement ASC
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) <= start_ns, TRUE)
),

launched AS (
    SELECT
        w.task_uid,
        m.replacement AS api,
        row_number() OVER (
            PARTITION BY w.device_id, m.thread_id, m.start_ns ORDER BY w.duration_ns DESC, w.task_uid ASC
        ) > 1 AS is_spared
    FROM work_launches AS w
    ASOF INNER JOIN matches AS m ON w.issue_thread_id = m.thread_id AND w.issue_ns >= m.start_ns
    WHERE w.issue_ns <= m.end_ns AND NOT w.is_communication
)

SELECT
    k.device_id,                                                 -- NPU number on its host
    k.group_id,                                                  -- its row in kernel_groups
    l.api,                                                       -- such as torch_npu.npu_rms_norm
    sum(k.duration_ns)::BIGINT AS total_ns,                      -- summed time of these kernels
    count(*) FILTER (l.is_spared) AS spared_runs,                -- kernels that are not the longest of their fused call
    coalesce(sum(k.duration_ns) FILTER (l.is_spared), 0)::BIGINT AS spared_ns  -- their summed time
FROM grouped_kernels AS k
INNER JOIN launched AS l ON k.task_uid = l.task_uid
GROUP BY ALL
ORDER BY ALL
