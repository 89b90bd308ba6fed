-- One row per call that other records can belong to. No record names its call: they share a thread, and
-- begin_tick < tick <= end_tick. A call is nested if it begins inside an earlier one of its level.
-- version: 1
-- grain: call_id
WITH calls AS (
    SELECT
        row_id AS call_id,
        level,
        thread_id,
        begin_tick,
        end_tick
    FROM raw_calls
    WHERE
        level IN ('acl', 'model', 'node', 'communication') AND begin_tick > 0 AND end_tick > begin_tick
        -- These two are no operators.
        AND NOT (level = 'node' AND (type_name = 'step_info' OR starts_with(item, 'Lccl')))
)

SELECT
    *,
    coalesce(begin_tick < max(end_tick) OVER earlier, FALSE) AS is_nested
FROM calls
WINDOW earlier AS (
    PARTITION BY level, thread_id ORDER BY begin_tick, end_tick DESC, call_id
    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
)
