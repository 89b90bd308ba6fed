-- One verdict per device: does an environment variable explain what another check found? A default alone is no fault.
-- version: 1
-- grain: device_id
-- into: checks
WITH thresholds AS (
    SELECT 10000 AS min_aclnn_cache
),

symptoms AS (
    SELECT
        device_id,
        list(check_id) AS fired
    FROM (
        SELECT device_id, check_id, needs, is_clean FROM check_host_bound
        UNION ALL
        SELECT device_id, check_id, needs, is_clean FROM check_allocator
        UNION ALL
        SELECT device_id, check_id, needs, is_clean FROM check_varying_shapes
        UNION ALL
        SELECT device_id, check_id, needs, is_clean FROM check_data_transfer
        UNION ALL
        SELECT device_id, check_id, needs, is_clean FROM check_retransmission
    ) AS c
    WHERE needs IS NULL AND NOT is_clean
    GROUP BY device_id
),

variables AS (
    SELECT
        name,
        coalesce(value, '') AS value
    FROM settings
    WHERE scope = 'environment'
),

advised AS (
    SELECT
        s.device_id,
        v.name,
        CASE v.name
            WHEN 'ASCEND_LAUNCH_BLOCKING' THEN CASE WHEN v.value = '1' THEN say(
                s.lang,
                'Unset ASCEND_LAUNCH_BLOCKING, which makes the host wait for every operator.',
                '取消 ASCEND_LAUNCH_BLOCKING，它让 Host 等待每个算子执行完。'
            ) END
            WHEN 'ASCEND_GLOBAL_LOG_LEVEL' THEN CASE WHEN v.value IN ('0', '1', '2') AND 'host_bound' IN y.fired THEN say(
                s.lang,
                'Set ASCEND_GLOBAL_LOG_LEVEL=3, as more logging slows every launch.',
                '设置 ASCEND_GLOBAL_LOG_LEVEL=3，过多的日志会拖慢每次下发。'
            ) END
            WHEN 'ACLNN_CACHE_LIMIT' THEN CASE
                WHEN coalesce(TRY_CAST(v.value AS BIGINT), 0) < t.min_aclnn_cache AND 'varying_shapes' IN y.fired THEN say(
                    s.lang,
                    'Set ACLNN_CACHE_LIMIT=100000 to keep more of the varying shapes cached.',
                    '设置 ACLNN_CACHE_LIMIT=100000，以缓存更多变化的 shape。'
                )
            END
            WHEN 'HOST_CACHE_CAPACITY' THEN CASE WHEN v.value IN ('', '0') AND 'varying_shapes' IN y.fired THEN say(
                s.lang,
                'Set HOST_CACHE_CAPACITY=20 to cache host work for the varying shapes.',
                '设置 HOST_CACHE_CAPACITY=20，为变化的 shape 缓存 Host 侧结果。'
            ) END
            WHEN 'PYTORCH_NPU_ALLOC_CONF' THEN CASE
                WHEN NOT contains(v.value, 'expandable_segments:True') AND 'allocator' IN y.fired THEN say(
                    s.lang,
                    'Add expandable_segments:True to PYTORCH_NPU_ALLOC_CONF, so that the allocator asks the driver less often.',
                    '在 PYTORCH_NPU_ALLOC_CONF 中加入 expandable_segments:True，减少分配器向驱动申请内存的次数。'
                )
            END
            ELSE CASE
                WHEN v.name IN ('HCCL_ALGO', 'HCCL_RDMA_TC', 'HCCL_RDMA_SL') AND v.value <> ''
                    AND list_has_any(y.fired, ['data_transfer', 'retransmission']) THEN format(say(
                        s.lang,
                        'Try without {0}, which overrides the choice of HCCL.',
                        '尝试取消 {0}，它覆盖了 HCCL 的默认选择。'
                    ), v.name)
            END
        END AS advice
    FROM check_scope AS s
    CROSS JOIN variables AS v
    CROSS JOIN thresholds AS t
    LEFT JOIN symptoms AS y ON s.device_id = y.device_id
),

found AS (
    SELECT
        device_id,
        list(name ORDER BY name) AS names,
        string_agg(advice, ' ' ORDER BY name) AS remedy
    FROM advised
    WHERE advice IS NOT NULL
    GROUP BY device_id
)

SELECT
    s.device_id,
    'environment' AS check_id,
    coalesce(s.needs_kernels, CASE WHEN NOT EXISTS (SELECT 1 FROM variables) THEN say(
        s.lang,
        'environment variables: the profiler_metadata.json or the database of torch_npu.profiler',
        '环境变量：torch_npu.profiler 生成的 profiler_metadata.json 或数据库'
    ) END) AS needs,
    f.device_id IS NULL AS is_clean,
    if('ASCEND_LAUNCH_BLOCKING' IN f.names, 'high', 'low') AS severity,
    as_names(f.names) AS place,
    format(say(s.lang, 'Environment variables may slow this job: {0}.', '环境变量可能拖慢该任务：{0}。'), place) AS message,
    f.remedy,
    'SELECT name, value FROM settings WHERE ' || s.this_capture || ' AND name IN ' || sql_values(f.names) AS evidence_sql
FROM check_scope AS s
LEFT JOIN found AS f ON s.device_id = f.device_id
