-- One row per sample of the queue that feeds GetNext.
-- version: 1
-- grain: device_id, position
-- inline: true
SELECT
    device_id,
    row_id AS position,  -- stored order
    node_name AS name,
    queue_size,
    start_time AS start_us,  -- on an unknown clock
    end_time AS end_us
FROM src_data_queue
