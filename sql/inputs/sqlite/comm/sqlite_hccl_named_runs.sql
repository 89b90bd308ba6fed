-- One row per row of sqlite_hccl_runs, with the vendor's name for the execution of its call.
-- Calls are counted per group from the start of collection, so those of the warm-up have the number -1.
-- version: 1
-- grain: device_id, position
WITH task_launches AS (
    SELECT
        r.*,
        o.begin_tick AS launch,
        hash(coalesce(nullif(t.group_name, 'N/A'), o.group_name), contains(o.op_name, 'AicpuKernel')) AS counter,
        r.start_ns > coalesce(d.begin_ns, 0) AS is_collected
    FROM sqlite_hccl_runs AS r
    INNER JOIN src_hccl_task AS t ON r.task_row_id = t.row_id
    LEFT JOIN src_hccl_op AS o ON r.op_row_id = o.row_id
    INNER JOIN src_devices AS d ON r.device_id = d.device_id
),

call_numbers AS (
    SELECT * FROM counted_launches(task_launches)
)

SELECT
    l.* EXCLUDE (launch, counter, is_collected),
    coalesce(c.launch_number, -1) AS launch_number,
    -- Tasks with the same call_id get the same suffixed name.
    hash(l.op_row_id, c.launch_number, l.run) AS call_id
FROM task_launches AS l
ASOF LEFT JOIN call_numbers AS c ON l.device_id = c.device_id AND l.counter = c.counter AND l.position >= c.position
