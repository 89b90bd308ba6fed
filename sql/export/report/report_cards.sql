-- One row per card of the page: what its kernels have in common. One that `is_rest` stands for several, and has only a type.
-- version: 1
-- grain: card
WITH cards AS (
    SELECT
        card,
        any_value(type) AS type,
        bool_or(is_rest) AS is_rest,
        count(*) AS cards,
        min(device) FILTER (NOT is_rest) AS device,
        min(task_uid) AS task_uid
    FROM report_card_ids
    GROUP BY card
),

examples AS MATERIALIZED (
    SELECT k.* EXCLUDE (card_key) FROM report_runs AS k
    SEMI JOIN cards AS c ON k.task_uid = c.task_uid AND k.device = c.device
)

SELECT
    c.card,
    c.type,
    c.is_rest,
    c.cards,
    k.name,
    k.core_type,
    k.input_shapes,
    k.input_data_types,
    k.input_formats,
    k.output_shapes,
    k.output_data_types,
    k.output_formats,
    nullif(k.block_num, 0) AS block_num,
    core_count(k.core_type, r.cube_cores, v.vector_cores) AS cores,
    k.flops,
    k.bytes_moved,
    has_roof(k.peak_share, k.core_type, k.role) AS has_roof
FROM cards AS c
LEFT JOIN examples AS k ON c.device = k.device AND c.task_uid = k.task_uid
LEFT JOIN report_ranks AS r ON c.device = r.device
LEFT JOIN devices AS v ON k.capture_id = v.capture_id AND k.device_id = v.device_id
