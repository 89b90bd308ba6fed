-- One row per row that DataQueue would have.
-- version: 1
-- grain: device_id, row_id
-- into: src_data_queue
SELECT * FROM src_raw_data_queue
