-- One row per device to check, or one for a capture without devices: its times, and the data that it lacks.
-- version: 1
-- grain: device_id
-- scope: private
WITH described AS (
    SELECT
        device_id,
        bool_or(core_type IS NOT NULL) AS has_types,
        bool_or(bound_pipe IS NOT NULL) AS has_pipes
    FROM kernel_groups
    GROUP BY device_id
),

launched AS (
    SELECT DISTINCT device_id FROM work_launches
    WHERE launch_ns IS NOT NULL
),

measured AS (
    SELECT DISTINCT device_id FROM exposed_calls
    WHERE waiting_ns IS NOT NULL
),

recorded AS (
    SELECT
        bool_or(level = 'acl') AS has_cann,
        bool_or(level = 'op') AS has_operators
    FROM call_totals
)

SELECT
    d.device_id,
    p.lang,
    t.e2e_ns,
    t.computing_ns,
    t.uncovered_ns,
    t.communication_ns,
    t.kernel_count,
    'capture_id = ''' || coalesce(c.capture_id, '') || '''' AS this_capture,
    this_capture || ' AND device_id = ' || d.device_id AS this_device,
    CASE WHEN k.device_id IS NULL THEN say(
        p.lang,
        'kernels: profile a part of the job that runs operators, with ProfilerActivity.NPU or msprof --task-time=on',
        'kernel 数据：请用 ProfilerActivity.NPU 或 msprof --task-time=on 采集有算子运行的阶段'
    ) END AS needs_kernels,
    coalesce(needs_kernels, CASE WHEN NOT k.has_types THEN say(
        p.lang,
        'operator types and shapes: profiler_level=Level1 or msprof --task-time=l1',
        '算子类型和 shape：profiler_level=Level1 或 msprof --task-time=l1'
    ) END) AS needs_types,
    coalesce(needs_kernels, CASE WHEN NOT k.has_pipes THEN say(
        p.lang,
        'pipe counters: Level1 with aic_metrics=PipeUtilization, or msprof --aic-metrics=PipeUtilization',
        '流水利用率：Level1 加 aic_metrics=PipeUtilization，或 msprof --aic-metrics=PipeUtilization'
    ) END) AS needs_pipes,
    coalesce(needs_kernels, CASE WHEN r.has_cann IS NOT TRUE THEN say(
        p.lang,
        'CANN calls: profiler_level=Level1 or msprof --ascendcl=on',
        'CANN 调用：profiler_level=Level1 或 msprof --ascendcl=on'
    ) END) AS needs_cann,
    coalesce(needs_kernels, CASE WHEN r.has_operators IS NOT TRUE THEN say(
        p.lang,
        'framework operators: torch_npu.profiler with ProfilerActivity.CPU',
        '框架算子：torch_npu.profiler 的 ProfilerActivity.CPU'
    ) END) AS needs_operators,
    coalesce(needs_kernels, CASE WHEN l.device_id IS NULL THEN say(
        p.lang,
        'launches: the trace or database of a profile with ProfilerActivity.CPU, or msprof --ascendcl=on',
        '下发记录：开启 ProfilerActivity.CPU 后的 trace 或数据库，或 msprof --ascendcl=on'
    ) END) AS needs_launches,
    CASE WHEN t.uncovered_ns IS NULL THEN needs_kernels WHEN t.communication_ns > 0 AND m.device_id IS NULL THEN say(
        p.lang,
        'waits and transfers within communication calls: profiler_level=Level1 or msprof --task-time=l1',
        '通信算子内部的等待和传输：profiler_level=Level1 或 msprof --task-time=l1'
    ) END AS needs_transfers
FROM src_capture AS c
CROSS JOIN params AS p
CROSS JOIN recorded AS r
LEFT JOIN devices AS d ON TRUE
LEFT JOIN overall AS t ON d.device_id = t.device_id
LEFT JOIN described AS k ON d.device_id = k.device_id
LEFT JOIN launched AS l ON d.device_id = l.device_id
LEFT JOIN measured AS m ON d.device_id = m.device_id
