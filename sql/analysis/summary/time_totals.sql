-- One row per device and step, and one per device without a step_id for its whole span: `overall` and `step_overall`.
-- version: 1
-- grain: device_id, step_id
-- scope: private
WITH reported AS (
    SELECT
        device_id,
        step_id,
        sum(computing_ns) AS computing_ns,
        sum(communication_ns) AS communication_ns,
        sum(uncovered_ns) AS uncovered_ns,
        sum(free_ns) AS free_ns,
        sum(bubble_ns) AS bubble_ns,
        sum(preparing_ns) AS preparing_ns
    FROM rec_step_totals
    WHERE computing_ns + uncovered_ns + free_ns IS NOT NULL
    GROUP BY device_id, ROLLUP(step_id)
    HAVING grouping(step_id) = 1 OR step_id IS NOT NULL
),

known AS (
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
        d.device_id IN (SELECT t.device_id FROM rec_comm_tasks AS t WHERE known_text(t.name) IS NOT NULL)
            AS has_call_tasks,
        -- A list of kernels alone says nothing of copies.
        d.device_id IN (SELECT t.device_id FROM tasks AS t WHERE t.name IS NULL OR t.host_task_type IS NOT NULL)
            AS has_all_tasks,
        d.device_id IN (SELECT r.device_id FROM reported AS r) AND NOT has_kernels AS is_reported
    FROM rec_devices AS d
    LEFT JOIN class_totals AS c ON d.device_id = c.device_id AND c.is_whole
    CROSS JOIN (SELECT count(l.task_uid) AS links FROM rec_links AS l) AS f
),

scopes AS (
    SELECT
        device_id,
        step_id
    FROM step_extents
    UNION ALL
    SELECT
        device_id,
        NULL AS step_id
    FROM rec_devices
),

kinds AS (
    SELECT
        s.device_id,
        s.step_id,
        sum(t.total_ns) FILTER (t.kind IN ('computing', 'uncovered', 'free')) AS e2e_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'computing'), 0) AS computing_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'communication'), 0) AS communication_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'uncovered'), 0) AS uncovered_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'free'), 0) AS free_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'wait'), 0) AS wait_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'worst_wait'), 0) AS worst_wait_ns,
        coalesce(sum(t.total_ns) FILTER (t.kind = 'sdma'), 0) AS sdma_ns
    FROM scopes AS s
    LEFT JOIN kind_totals AS t ON s.device_id = t.device_id AND s.step_id IS NOT DISTINCT FROM t.step_id
    GROUP BY s.device_id, s.step_id
),

times AS (
    SELECT
        t.device_id,
        t.step_id,
        'tasks' AS source,
        t.e2e_ns,
        CASE WHEN k.has_kernels THEN t.computing_ns END AS computing_ns,
        CASE WHEN t.e2e_ns IS NOT NULL THEN t.communication_ns END AS communication_ns,
        CASE WHEN k.has_kernels THEN t.uncovered_ns END AS uncovered_ns,
        CASE WHEN k.has_kernels THEN t.free_ns END AS free_ns,
        CASE WHEN k.has_kernels AND (k.has_call_tasks OR t.uncovered_ns = 0) THEN t.wait_ns END AS wait_ns,
        CASE WHEN k.has_kernels AND (k.has_call_tasks OR t.uncovered_ns = 0) THEN t.worst_wait_ns END AS worst_wait_ns,
        CASE WHEN k.has_kernels AND k.has_all_tasks THEN t.sdma_ns END AS sdma_ns,
        e.bubble_ns,
        greatest(e.last_kernel_ns, e.last_call_ns) - least(e.first_kernel_ns, e.first_call_ns) - e.bubble_ns
            AS stage_ns,
        coalesce(
            CASE WHEN e.is_host_range THEN least(e.first_kernel_ns, e.first_call_ns) - e.start_ns END, r.preparing_ns
        ) AS preparing_ns
    FROM kinds AS t
    INNER JOIN known AS k USING (device_id)
    LEFT JOIN step_extents AS e USING (device_id, step_id)
    LEFT JOIN reported AS r USING (device_id, step_id)
    WHERE NOT k.is_reported
    UNION ALL
    SELECT
        r.device_id,
        r.step_id,
        'step_table' AS source,
        r.computing_ns + r.uncovered_ns + r.free_ns AS e2e_ns,
        r.computing_ns,
        r.communication_ns,
        r.uncovered_ns,
        r.free_ns,
        NULL AS wait_ns,
        NULL AS worst_wait_ns,
        NULL AS sdma_ns,
        r.bubble_ns,
        r.computing_ns + r.uncovered_ns + r.free_ns - r.bubble_ns AS stage_ns,
        r.preparing_ns
    FROM reported AS r
    INNER JOIN known AS k USING (device_id)
    WHERE k.is_reported
)

SELECT
    t.*,
    t.uncovered_ns - t.wait_ns AS transmit_ns,
    e.p2p_ns,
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
LEFT JOIN step_extents AS e USING (device_id, step_id)
LEFT JOIN class_totals AS c
    ON t.device_id = c.device_id AND t.step_id IS NOT DISTINCT FROM c.step_id AND c.is_whole = (t.step_id IS NULL)
