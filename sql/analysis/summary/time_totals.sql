-- One row per device and step, and one per device without a step_id for its whole span: `overall` and `step_overall`.
-- version: 2
-- grain: device_id, step_id
-- scope: private
WITH known AS (
    SELECT
        d.device_id,
        c.device_id IS NOT NULL AS has_kernels,
        c.has_types,
        c.has_core_types,
        c.lacks_cores,
        CASE
            WHEN c.device_id IS NULL THEN NULL
            WHEN f.links > 0 THEN 'operator'
            WHEN c.has_types THEN 'op_type'
            ELSE 'task_type'
        END AS class_basis,
        class_basis <> 'task_type' AS knows_families,
        d.device_id IN (SELECT t.device_id FROM comm_tasks AS t WHERE t.name IS NOT NULL) AS has_call_tasks,
        -- A list of kernels alone says nothing of copies.
        d.device_id IN (SELECT t.device_id FROM tasks AS t WHERE t.name IS NULL OR t.host_task_type IS NOT NULL)
            AS has_all_tasks,
        d.device_id IN (SELECT r.device_id FROM step_table AS r) AND NOT has_kernels AS is_reported
    FROM devices AS d
    LEFT JOIN class_totals AS c ON d.device_id = c.device_id AND c.is_whole
    CROSS JOIN (SELECT count(framework_uid) AS links FROM work_launches WHERE task_uid IS NOT NULL) AS f
),

scopes AS (
    SELECT device_id, step_id FROM step_spans
    ANTI JOIN (SELECT * FROM known WHERE is_reported) AS k USING (device_id)
    UNION ALL
    SELECT device_id, step_id FROM step_table
    SEMI JOIN (SELECT * FROM known WHERE is_reported) AS k USING (device_id)
    WHERE NOT is_whole
    UNION ALL
    SELECT device_id, NULL AS step_id FROM devices
),

-- What overlaps the ledger's rows. Copies can run side by side, so each counts whole in the step in which it starts.
other_stretches AS (
    SELECT *, 'communication' AS track, 'communication' AS kind FROM communication_stretches
    UNION ALL BY NAME
    SELECT *, 'communication' AS track FROM plane_waits
    UNION ALL BY NAME
    SELECT *, 'free' AS track, 'span' AS kind FROM spans
    UNION ALL BY NAME
    SELECT device_id, start_ns, start_ns + 1 AS end_ns, duration_ns, 'free' AS track, 'sdma' AS kind FROM stream_copies
),

other_sums AS (
    SELECT
        device_id,
        step_id,
        sum(if(kind = 'span', end_ns - start_ns, 0)) AS span_ns,
        sum(if(kind = 'communication', end_ns - start_ns, 0)) AS communication_ns,
        sum(if(kind = 'vendor_wait', end_ns - start_ns, 0)) AS vendor_wait_ns,
        sum(if(kind = 'worst_wait', end_ns - start_ns, 0)) AS worst_wait_ns,
        sum(if(kind = 'sdma', duration_ns, 0)) AS sdma_ns
    FROM by_step(other_stretches)
    GROUP BY device_id, ROLLUP(step_id)
    HAVING grouping(step_id) = 1 OR step_id IS NOT NULL
),

-- The framework's step table stands in for the kernels of a device that has none.
times AS (
    SELECT
        s.device_id,
        s.step_id,
        if(k.is_reported, 'step_table', 'tasks') AS source,
        coalesce(l.wait_ns + l.transmit_ns + l.unsplit_ns, 0) AS call_ns,
        CASE
            WHEN k.is_reported THEN r.computing_ns + r.uncovered_ns + r.free_ns
            WHEN k.has_kernels THEN coalesce(l.e2e_ns, 0)
            ELSE o.span_ns
        END AS e2e_ns,
        if(k.has_kernels, coalesce(l.lead_in_ns, 0), NULL) AS lead_in_ns,
        if(k.has_kernels, coalesce(l.computing_ns, 0), r.computing_ns) AS computing_ns,
        if(k.has_kernels, call_ns, r.uncovered_ns) AS uncovered_ns,
        if(k.is_reported, r.communication_ns, o.communication_ns) AS communication_ns,
        -- Without kernels the ledger holds all communication, which is the uncovered part only if none was covered.
        k.has_kernels OR coalesce(r.communication_ns = r.uncovered_ns AND (call_ns > 0 OR r.uncovered_ns = 0), FALSE)
            AS is_split,
        if(is_split, split_part_ns(l.wait_ns, l.unsplit_ns), NULL) AS wait_ns,
        if(is_split, split_part_ns(l.transmit_ns, l.unsplit_ns), NULL) AS transmit_ns,
        if(is_split, coalesce(l.unsplit_ns, 0), NULL) AS unsplit_ns,
        if(k.has_kernels AND (k.has_call_tasks OR call_ns = 0), coalesce(o.vendor_wait_ns, 0), NULL) AS vendor_wait_ns,
        if(k.has_kernels AND (k.has_call_tasks OR call_ns = 0), coalesce(o.worst_wait_ns, 0), NULL) AS worst_wait_ns,
        if(k.has_kernels AND k.has_all_tasks, coalesce(o.sdma_ns, 0), NULL) AS sdma_ns,
        e.p2p_ns,
        if(k.is_reported, r.receive_ns, e.receive_ns) AS bubble_ns,
        if(k.is_reported, r.computing_ns + r.uncovered_ns + r.free_ns, e.last_work_ns - e.first_work_ns) - bubble_ns
            AS stage_ns,
        coalesce(if(k.is_reported, NULL, e.preparing_ns), r.preparing_ns) AS preparing_ns
    FROM scopes AS s
    INNER JOIN known AS k ON s.device_id = k.device_id
    LEFT JOIN ledger_sums(ledger) AS l ON s.device_id = l.device_id AND s.step_id IS NOT DISTINCT FROM l.step_id
    LEFT JOIN other_sums AS o ON s.device_id = o.device_id AND s.step_id IS NOT DISTINCT FROM o.step_id
    LEFT JOIN step_table AS r ON s.device_id = r.device_id AND s.step_id IS NOT DISTINCT FROM r.step_id
    LEFT JOIN step_extents AS e ON s.device_id = e.device_id AND s.step_id = e.step_id
)

SELECT
    t.*,
    t.e2e_ns - t.computing_ns - t.uncovered_ns AS free_ns,
    CASE WHEN k.knows_families THEN coalesce(c.fa_ns, 0) END AS fa_ns,
    CASE WHEN k.knows_families THEN coalesce(c.conv_ns, 0) END AS conv_ns,
    CASE WHEN k.knows_families THEN coalesce(c.matmul_ns, 0) END AS matmul_ns,
    CASE WHEN NOT k.lacks_cores THEN coalesce(c.vector_ns, 0) END AS vector_ns,
    CASE WHEN k.has_kernels THEN coalesce(c.tensor_move_ns, 0) END AS tensor_move_ns,
    CASE WHEN NOT k.lacks_cores THEN coalesce(c.other_cube_ns, 0) END AS other_cube_ns,
    CASE WHEN k.has_types THEN coalesce(c.paged_attention_ns, 0) END AS paged_attention_ns,
    CASE WHEN k.has_kernels THEN coalesce(c.fused_comm_ns, 0) END AS fused_comm_ns,
    CASE WHEN k.knows_families THEN coalesce(c.fa_count, 0) END AS fa_count,
    CASE WHEN k.knows_families THEN coalesce(c.conv_count, 0) END AS conv_count,
    CASE WHEN k.knows_families THEN coalesce(c.matmul_count, 0) END AS matmul_count,
    CASE WHEN NOT k.lacks_cores THEN coalesce(c.vector_count, 0) END AS vector_count,
    CASE WHEN k.has_kernels THEN coalesce(c.tensor_move_count, 0) END AS tensor_move_count,
    CASE WHEN NOT k.lacks_cores THEN coalesce(c.other_cube_count, 0) END AS other_cube_count,
    CASE WHEN k.has_types THEN coalesce(c.paged_attention_count, 0) END AS paged_attention_count,
    CASE WHEN k.has_kernels THEN coalesce(c.fused_comm_count, 0) END AS fused_comm_count,
    CASE WHEN t.source = 'tasks' THEN coalesce(c.kernel_count, 0) END AS kernel_count,
    k.class_basis,
    NOT k.has_core_types AS is_approximate
FROM times AS t
INNER JOIN known AS k USING (device_id)
LEFT JOIN class_totals AS c
    ON t.device_id = c.device_id AND t.step_id IS NOT DISTINCT FROM c.step_id AND c.is_whole = (t.step_id IS NULL)
