-- One row per device and step, with the figures of the summary; without a device, their mean. Of a large job, a row is
-- kept if its device or its step is detailed.
-- version: 1
-- grain: step, device
SELECT
    o.step_id AS step,
    d.device,
    whole_mean(o.e2e_ns) AS e2e_ns,
    whole_mean(o.computing_ns) AS computing_ns,
    whole_mean(o.uncovered_ns) AS uncovered_ns,
    whole_mean(o.free_ns) AS free_ns,
    whole_mean(o.communication_ns) AS communication_ns,
    whole_mean(o.wait_ns) AS wait_ns,
    whole_mean(o.transmit_ns) AS transmit_ns,
    whole_mean(o.unsplit_ns) AS unsplit_ns,
    whole_mean(o.bubble_ns) AS bubble_ns,
    whole_mean(o.lead_in_ns) AS lead_in_ns,
    whole_mean(o.fa_ns) AS fa_ns,
    whole_mean(o.conv_ns) AS conv_ns,
    whole_mean(o.matmul_ns) AS matmul_ns,
    whole_mean(o.vector_ns) AS vector_ns,
    whole_mean(o.tensor_move_ns) AS tensor_move_ns,
    whole_mean(o.other_cube_ns) AS other_cube_ns,
    whole_mean(o.paged_attention_ns) AS paged_attention_ns,
    whole_mean(o.fused_comm_ns) AS fused_comm_ns,
    whole_mean(o.sdma_ns) AS sdma_ns,
    whole_mean(o.free_ns - if(o.sdma_ns > o.free_ns, o.free_ns, o.sdma_ns)) AS idle_ns,
    whole_mean(e.mfu) AS mfu
FROM step_overall AS o
INNER JOIN report_devices AS d USING (capture_id, device_id)
INNER JOIN report_steps AS r ON o.step_id = r.step
LEFT JOIN efficiency AS e USING (capture_id, device_id, step_id)
WHERE o.computing_ns IS NOT NULL
GROUP BY o.step_id, ROLLUP(d.device)
QUALIFY d.device IS NULL OR bool_or(d.is_detailed = 1 OR r.is_detailed) OR count(*) OVER () <= 8000
