-- One row per reading of an allocator, of the whole process, or of a CANN module that ever holds memory.
-- version: 1
-- grain: none
-- into: rec_memory_samples
WITH samples AS (
    SELECT * FROM src_csv_memory
    UNION ALL BY NAME
    SELECT * FROM src_csv_process_memory
    WHERE component = 'APP'
    UNION ALL BY NAME
    SELECT m.* REPLACE (module_component(m.component) AS component) FROM src_csv_module_memory AS m
    QUALIFY max(coalesce(m.reserved_mb, m.reserved_kb)) OVER (PARTITION BY m.device, m.component) > 0
)

SELECT
    s.row_id,
    own_device(device_number(s.device), d.device_id, d.is_alone) AS device_id,
    s.component,
    instant(s.time_ns, 0) AS time_ns,
    kib_as_bytes(coalesce(s.allocated_mb * 1024, s.allocated_kb)) AS allocated_bytes,
    kib_as_bytes(coalesce(s.reserved_mb * 1024, s.reserved_kb)) AS reserved_bytes,
    kib_as_bytes(s.active_mb * 1024) AS active_bytes
FROM samples AS s
CROSS JOIN default_device AS d
