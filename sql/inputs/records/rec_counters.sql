-- One row per kernel that has hardware counters. rec_counter_names says what each position holds.
-- version: 1
-- grain: task_uid
SELECT
    NULL::BIGINT AS task_uid,
    NULL::BIGINT AS device_id,
    NULL::DOUBLE[] AS counters   -- times are in us
WHERE FALSE
