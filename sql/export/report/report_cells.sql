-- One row per device and step, with the figures of the summary; without a device, their mean. Of a large job, a row is
-- kept if its device or its step is detailed.
-- version: 1
-- grain: step, device
WITH times AS (
    SELECT
        d.device,
        o.step_id AS step,
        d.is_detailed = 1 OR r.is_detailed OR count(*) OVER () <= 8000 AS is_kept,
        o.e2e_ns,
        o.computing_ns,
        o.uncovered_ns,
        o.free_ns,
        o.communication_ns,
        o.wait_ns,
        o.transmit_ns,
        o.unsplit_ns,
        o.bubble_ns,
        o.lead_in_ns,
        o.fa_ns,
        o.conv_ns,
        o.matmul_ns,
        o.vector_ns,
        o.tensor_move_ns,
        o.other_cube_ns,
        o.paged_attention_ns,
        o.fused_comm_ns,
        o.sdma_ns,
        CASE WHEN o.sdma_ns IS NOT NULL THEN greatest(o.free_ns - o.sdma_ns, 0) END AS idle_ns,
        o.kernel_count,
        e.mfu
    FROM step_overall AS o
    INNER JOIN report_devices AS d USING (capture_id, device_id)
    INNER JOIN report_steps AS r ON o.step_id = r.step
    LEFT JOIN efficiency AS e USING (capture_id, device_id, step_id)
    WHERE o.computing_ns IS NOT NULL
)

-- A mean is unknown if any device's figure is, since the parts would no longer add up.
SELECT
    step,
    device,
    CASE WHEN count(COLUMNS('_ns$|_count$|^mfu$')) = count(*) THEN avg(COLUMNS('_ns$|_count$|^mfu$')) END  -- noqa
FROM times
GROUP BY GROUPING SETS ((step, device), (step))
HAVING device IS NULL OR bool_or(is_kept)
