-- One row per device, or one for a capture without devices: the data that checks lack there. Each `needs_` column is
-- NULL if the data is present, and else holds a value of check_status.lacks.
-- version: 1
-- grain: device_id
WITH kernel_data AS (
    SELECT
        device_id,
        bool_or(core_type IS NOT NULL) AS has_types,
        bool_or(bound_pipe IS NOT NULL) AS has_pipes
    FROM kernel_groups
    GROUP BY device_id
),

host_data AS (
    SELECT
        bool_or(level = 'acl') AS has_cann,
        bool_or(level = 'op') AS has_operators,
        bool_or(activity = 'gc') AS has_collections
    FROM call_totals
),

-- Only torch_npu.profiler records its own options and the environment.
options AS (
    SELECT
        bool_or(scope = 'profiler') AS has_options,
        bool_or(name = 'framework' AND value = 'mindspore') AS is_mindspore,
        bool_or(scope = 'environment') AS has_environment,
        bool_or(name = '_gc_detect_threshold' AND TRY_CAST(value AS DOUBLE) IS NOT NULL) AS watches_collections
    FROM settings
),

comm_data AS (
    SELECT
        device_id,
        bool_or(own_wait_ns IS NOT NULL) AS has_waits,
        bool_or(device_id IN (SELECT p.device_id FROM comm_planes AS p WHERE p.is_described)) AS has_tasks
    FROM comm_ops
    WHERE NOT is_warmup
    GROUP BY device_id
),

recorded AS (
    SELECT
        d.device_id,
        t.kernel_count,
        t.uncovered_ns,
        d.device_id IN (SELECT w.device_id FROM work_launches AS w WHERE w.launch_ns IS NOT NULL) AS has_launches,
        d.device_id IN (SELECT f.device_id FROM frequencies AS f) AS has_clock,
        h.*,
        o.*,
        k.has_types,
        k.has_pipes,
        c.has_waits,
        c.has_tasks
    FROM host_data AS h
    CROSS JOIN options AS o
    LEFT JOIN devices AS d ON TRUE
    LEFT JOIN overall AS t ON d.device_id = t.device_id
    LEFT JOIN kernel_data AS k ON d.device_id = k.device_id
    LEFT JOIN comm_data AS c ON d.device_id = c.device_id
)

SELECT
    device_id,                                                                                   -- NPU number on its host
    coalesce(has_operators OR has_options, FALSE) AND is_mindspore IS NOT TRUE AS has_pytorch,   -- the program uses PyTorch, so remedies may name its options
    CASE WHEN coalesce(kernel_count, 0) = 0 THEN 'kernels' END AS needs_kernels,                 -- any kernel
    coalesce(needs_kernels, CASE WHEN kernel_count = 1 THEN 'run' END) AS needs_run,             -- a second kernel, without which idle time means nothing
    coalesce(needs_kernels, if(has_types, NULL, 'types')) AS needs_types,                        -- operator types and shapes
    coalesce(needs_kernels, if(has_pipes, NULL, 'pipes')) AS needs_pipes,                        -- hardware counters of the pipes
    coalesce(needs_kernels, if(has_clock, NULL, 'clock')) AS needs_clock,                        -- readings of the core's clock
    coalesce(needs_run, if(has_cann, NULL, 'cann')) AS needs_cann,                               -- CANN's host calls
    coalesce(needs_run, if(has_operators, NULL, 'operators')) AS needs_operators,                -- the framework's operators
    coalesce(needs_run, if(has_launches, NULL, 'launches')) AS needs_launches,                   -- the launch of a kernel
    coalesce(needs_run, CASE
        WHEN has_collections OR watches_collections THEN NULL WHEN is_mindspore THEN 'mindspore_gc' ELSE 'gc'
    END) AS needs_gc,                                                                            -- Python's garbage collections
    coalesce(needs_run, CASE
        WHEN has_environment THEN NULL WHEN is_mindspore THEN 'mindspore_environment' ELSE 'environment'
    END) AS needs_environment,                                                                   -- environment variables
    CASE
        WHEN uncovered_ns IS NULL THEN needs_kernels WHEN NOT has_waits THEN 'transfers'
    END AS needs_transfers,                                                                      -- waits and transfers within communication calls
    coalesce(needs_transfers, CASE WHEN NOT has_tasks THEN 'comm_tasks' END) AS needs_comm_tasks -- the tasks of communication calls
FROM recorded
