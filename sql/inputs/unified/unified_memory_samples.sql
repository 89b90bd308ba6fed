-- One row per reading of the framework's allocator, of the whole process, or of a CANN module that ever holds memory.
-- version: 1
-- grain: none
-- into: rec_memory_samples
WITH samples AS (
    SELECT
        m.* EXCLUDE (component),
        s.value AS component
    FROM src_db_memory AS m
    LEFT JOIN src_db_strings AS s ON m.component = s.id
    UNION ALL BY NAME
    -- The framework copies the graph engine's readings into its own table.
    SELECT
        row_id,
        device_id,
        'GE' AS component,
        time_ns,
        allocated_bytes,
        reserved_bytes
    FROM src_db_graph_memory
    WHERE NOT EXISTS (SELECT 1 FROM src_db_memory)
    UNION ALL BY NAME
    SELECT
        m.row_id,
        m.device_id,
        'APP' AS component,
        m.time_ns,
        m.hbm + coalesce(m.ddr, 0) AS reserved_bytes
    FROM src_db_process_memory AS m
    INNER JOIN src_db_strings AS s ON m.type = s.id AND s.value = 'app'
    UNION ALL BY NAME
    SELECT
        m.row_id,
        m.device_id,
        module_component(coalesce(e.name, CAST(m.module_id AS VARCHAR))) AS component,
        m.time_ns,
        m.reserved_bytes
    FROM src_db_module_memory AS m
    LEFT JOIN src_db_modules AS e ON m.module_id = e.id
    QUALIFY max(m.reserved_bytes) OVER (PARTITION BY m.device_id, m.module_id) > 0
)

SELECT s.* REPLACE (own_device(s.device_id, d.device_id, d.is_alone) AS device_id)
FROM samples AS s
CROSS JOIN default_device AS d
