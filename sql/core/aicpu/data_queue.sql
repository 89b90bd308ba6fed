-- One row per sample of the queue that feeds GetNext. A queue that is often empty means that loading data is too slow.
-- version: 1
-- grain: none
-- inline: true
SELECT
    device_id,                  -- NPU number on its host
    known_text(name) AS name,   -- the node that waited
    queue_size,                 -- batches that were ready
    start_us,                   -- start of the wait, as the device reported it; the clock is unknown
    end_us                      -- end of the wait, on the same clock
FROM rec_data_queue
