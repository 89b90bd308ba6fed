-- One row per reading of the whole process, or of a CANN module that ever holds memory.
-- version: 1
-- grain: none
-- into: rec_memory_samples
SELECT
    row_id,
    device_id,
    'APP' AS component,
    time_ns,
    used_bytes AS reserved_bytes
FROM raw_used_memory
WHERE NOT is_whole_device
UNION ALL
SELECT
    row_id,
    device_id,
    module_component(module) AS component,
    time_ns,
    reserved_bytes
FROM src_raw_module_memory
QUALIFY max(reserved_bytes) OVER (PARTITION BY device_id, module) > 0
