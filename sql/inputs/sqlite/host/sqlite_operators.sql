-- One row per task key that TaskInfo describes. Of several rows with one key, the last wins.
-- version: 1
-- grain: device_id, stream_id, task_id, batch_id, context_id
-- inline: true
SELECT i.* REPLACE (coalesce(b.block_num, i.block_num) AS block_num, coalesce(b.mix_block_num, i.mix_block_num) AS mix_block_num)
FROM src_task_info AS i
ANTI JOIN sqlite_superseded_operators AS s ON i.row_id = s.row_id
LEFT JOIN sqlite_scheduled_blocks AS b
    ON i.device_id = b.device_id AND i.stream_id = b.stream_id AND i.task_id = b.task_id AND i.batch_id = b.batch_id
