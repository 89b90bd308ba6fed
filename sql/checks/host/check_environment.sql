-- Does an environment variable explain what another check found? A default alone is no fault.
-- version: 2
-- grain: capture_id, device_id
-- into: check_results
WITH results AS (
    SELECT capture_id, device_id, check_id, lacks, is_clean FROM check_host_bound
    UNION ALL
    SELECT capture_id, device_id, check_id, lacks, is_clean FROM check_host_activities
    UNION ALL
    SELECT capture_id, device_id, check_id, lacks, is_clean FROM check_varying_shapes
    UNION ALL
    SELECT capture_id, device_id, check_id, lacks, is_clean FROM check_data_transfer
),

symptoms AS (
    SELECT
        capture_id,
        device_id,
        list(check_id) FILTER (lacks IS NULL AND NOT is_clean) AS fired
    FROM results
    GROUP BY ALL
),

-- HCCL_RDMA_TC and HCCL_RDMA_SL are no suspects: they must match the network, which no capture describes.
suspects AS (
    SELECT
        capture_id,
        y.device_id,
        list(v.name ORDER BY v.name) AS names
    FROM symptoms AS y
    INNER JOIN settings AS v USING (capture_id)
    WHERE v.scope = 'environment' AND CASE v.name
        WHEN 'ASCEND_LAUNCH_BLOCKING' THEN v.value = '1'
        WHEN 'ASCEND_GLOBAL_LOG_LEVEL' THEN 'host_bound' IN y.fired AND v.value IN ('0', '1', '2')
        WHEN 'ACLNN_CACHE_LIMIT' THEN 'varying_shapes' IN y.fired AND coalesce(TRY_CAST(v.value AS BIGINT), 0) < threshold('aclnn_cache_entries')
        WHEN 'HOST_CACHE_CAPACITY' THEN 'varying_shapes' IN y.fired AND coalesce(v.value, '') IN ('', '0')
        WHEN 'PYTORCH_NPU_ALLOC_CONF' THEN 'allocator' IN y.fired AND contains(v.value, 'expandable_segments:True') IS NOT TRUE
        WHEN 'HCCL_ALGO' THEN 'data_transfer' IN y.fired AND v.value <> ''
    END
    GROUP BY ALL
)

SELECT
    capture_id,
    device_id,
    'environment' AS check_id,
    d.needs_environment AS lacks,
    s.names IS NULL AS is_clean,
    if('ASCEND_LAUNCH_BLOCKING' IN s.names, 'high', 'low') AS severity,
    as_names(s.names) AS place,
    to_json(map_from_entries(list_transform(s.names, LAMBDA name: (name, TRUE)))) AS facts,
    'SELECT name, value FROM settings WHERE ' || capture_filter(capture_id) || ' AND name IN ' || sql_values(s.names) AS evidence_sql
FROM checked_devices AS d
LEFT JOIN suspects AS s USING (capture_id, device_id)
