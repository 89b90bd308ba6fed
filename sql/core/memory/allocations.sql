-- One row per block of device memory that an operator allocated or freed.
-- version: 1
-- grain: allocation_uid
-- inline: true
SELECT
    a.device_id,                                -- NPU number on its host
    a.row_id AS allocation_uid,                 -- unique in the capture
    known_text(a.operator) AS operator,         -- the operator that allocated it
    a.size_bytes,                               -- as the allocator rounded it
    a.start_ns,                                 -- ns since the epoch; NULL if it was allocated before the capture
    a.end_ns,                                   -- NULL if it was still held when the capture ended
    a.end_ns - a.start_ns AS duration_ns,       -- how long it was held
    a.is_warmup                                 -- allocated before collection began
FROM with_warmup(rec_allocations) AS a
