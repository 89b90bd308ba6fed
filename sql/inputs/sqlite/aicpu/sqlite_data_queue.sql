-- One row per row of DataQueue.
-- version: 1
-- grain: device_id, position
-- into: rec_data_queue
-- inline: true
SELECT
    device_id,
    row_id AS position,
    node_name AS name,
    queue_size,
    start_time AS start_us,
    end_time AS end_us
FROM src_data_queue
