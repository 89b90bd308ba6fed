-- One row per execution of the kernel that `ascendql kernel` shows. Those with the same type, blocks and tensors share a card.
-- version: 1
-- grain: capture_id, task_uid
SELECT
    k.*,
    md5_number_lower(concat_ws(
        '|', coalesce(k.op_type, k.name), k.core_type, k.block_num, k.input_shapes, k.input_data_types, k.output_shapes
    )) AS card
FROM chosen_kernels AS k
CROSS JOIN top_choices AS c
WHERE lower(c.kernel) IN (lower(k.op_type), lower(k.name))
