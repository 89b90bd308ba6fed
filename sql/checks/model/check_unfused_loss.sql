-- Does the loss go over the logits many times, in one small operator after another?
-- version: 1
-- grain: none
-- into: faults
WITH losses AS (
    SELECT
        capture_id,
        device_id,
        sum(runs * elements(tensor_dimensions(output_shapes, 1))) FILTER (block = 'head' AND phase = 'forward') AS logits,
        sum(runs * bytes_moved) FILTER (block = 'loss') AS loss_bytes,
        -- A fused loss reads and writes the logits once in each direction, in 16 bits.
        4 * count(DISTINCT phase) FILTER (block = 'loss') * logits AS fused_bytes,
        bool_or(operator ILIKE '%CrossEntropy%') AS is_fused,
        loss_bytes >= threshold('unfused_loss_ratio') * fused_bytes AS moves_much
    FROM kernel_groups
    WHERE block IN ('head', 'loss')
    GROUP BY capture_id, device_id
    HAVING bool_or(block = 'loss')
),

split_vocabularies AS (
    SELECT DISTINCT capture_id FROM settings
    WHERE name = 'tensor_model_parallel_size' AND TRY_CAST(value AS BIGINT) > 1
)

SELECT
    l.capture_id,
    l.device_id,
    'unfused_loss' AS check_id,
    d.needs_types AS lacks,
    g.group_id,
    g.total_ns AS cost_ns,
    l.fused_bytes / l.loss_bytes AS scale,
    json_object(
        'times', round(l.loss_bytes / l.fused_bytes, 1), 'split_vocabulary', (v.capture_id IS NOT NULL)
    )::VARCHAR AS facts
FROM losses AS l
INNER JOIN checked_devices AS d ON l.capture_id = d.capture_id AND l.device_id = d.device_id
LEFT JOIN split_vocabularies AS v ON l.capture_id = v.capture_id
LEFT JOIN kernel_groups AS g
    ON
        l.capture_id = g.capture_id AND l.device_id = g.device_id AND g.block = 'loss'
        AND NOT l.is_fused AND l.moves_much
