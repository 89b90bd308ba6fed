-- One row per kernel of a detailed device. Those with the same type, blocks and tensors share a card, as in card_kernels.
-- version: 1
-- grain: device, task_uid
-- inline: true
SELECT
    d.device,
    k.*,
    coalesce(k.op_type, k.name, '') AS type,
    concat_ws('|', coalesce(k.op_type, k.name), k.core_type, k.block_num, k.input_shapes, k.input_data_types, k.output_shapes) AS card_key
FROM kernels AS k
INNER JOIN report_origins AS d USING (capture_id, device_id)
WHERE NOT k.is_warmup
