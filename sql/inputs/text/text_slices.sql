-- One row per slice of the trace, with its kind. The arguments decide before the process name, which a cut-off trace may lack.
-- version: 1
-- grain: row_id
WITH threads AS (
    SELECT
        pid,
        tid,
        min(json_extract_string(args, '/name')) AS thread
    FROM src_trace
    WHERE ph = 'M' AND name = 'thread_name'
    GROUP BY pid, tid
)

SELECT
    e.row_id,
    CASE
        WHEN e.cat = 'cpu_op' THEN 'op'
        WHEN e.cat IN ('enqueue', 'dequeue') THEN 'queue'
        WHEN e.cat = 'python_function' THEN 'python'
        WHEN e.cat = 'GC' OR p.process = 'Python GC' THEN 'gc'
        WHEN p.process = 'Overlap Analysis' THEN 'overlap'
        WHEN contains(e.args, '"Task Type":') THEN 'task'
        WHEN contains(e.args, '"level":') OR p.process = 'CANN' THEN 'cann'
        WHEN contains(e.args, '"transport type":') OR starts_with(t.thread, 'Plane') THEN 'comm_task'
        WHEN contains(e.args, '"alg_type":') OR p.process IN ('HCCL', 'Communication') THEN 'comm_op'
        WHEN contains(e.args, '"event_type":') AND coalesce(p.process, '') <> 'Ascend Hardware' THEN 'mstx'
        -- MindSpore gives its operators no category.
        WHEN p.process = 'MindSpore' THEN 'op'
        ELSE 'other'
    END AS kind,
    e.name,
    e.pid,
    try_cast(e.tid AS BIGINT) AS tid,
    t.thread,
    start_within(instant(e.ts_ns, 0), e.dur_us * 1000, rec_window) AS start_ns,
    micros_span(e.dur_us) AS duration,
    e.args,
    e.stack_id
FROM src_trace AS e
LEFT JOIN text_processes AS p ON e.pid = p.pid
LEFT JOIN threads AS t ON e.pid = t.pid AND e.tid = t.tid
CROSS JOIN rec_window
WHERE e.ph = 'X'
