-- One row per group of kernels and fused torch_npu API that could replace the operators which launched them.
-- version: 1
-- grain: device_id, group_id, api
WITH launched AS (
    SELECT
        w.task_uid,
        m.replacement AS api,
        row_number() OVER (
            PARTITION BY w.device_id, m.thread_id, m.start_ns ORDER BY w.duration_ns DESC, w.task_uid ASC
        ) > 1 AS is_spared
    FROM work_launches AS w
    ASOF INNER JOIN fused_api_matches AS m ON w.issue_thread_id = m.thread_id AND w.issue_ns >= m.start_ns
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
