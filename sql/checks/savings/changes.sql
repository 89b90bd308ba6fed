-- One row per change that a remedy would make: some work takes `scale` times as long. A check adds rows with
-- `into: changes`. All rows of one check in one job are replayed together; where they overlap, the smallest scale holds.
-- version: 1
-- grain: none
-- scope: private
SELECT
    NULL::VARCHAR AS check_id,
    NULL::VARCHAR AS capture_id,
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS target,   -- kernel, launch (the host time up to a kernel's launch), transfer, bytes (of one call), absent, host or queued
    NULL::BIGINT AS uid,       -- the task_uid of a kernel or the op_uid of a call; NULL for all of the device
    NULL::VARCHAR AS cause,    -- of host: gc, dataloader, compile, allocation or operator; synchronize at 0 no longer blocks
    NULL::BIGINT AS step_id,   -- only in this step
    NULL::DOUBLE AS scale      -- 0 removes the work; NULL makes it as fast as on the other ranks of its stage
WHERE FALSE
