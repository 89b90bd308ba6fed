-- One row per AI CPU record that the forward scan matches to a task. A task serves one record, unless it is shared.
-- version: 1
-- grain: is_cut, device_id, position
-- scope: private
WITH RECURSIVE contested AS MATERIALIZED (
    SELECT c.*
    FROM aicpu_claims AS c
    CROSS JOIN params AS p
    WHERE c.repeats_so_far > 0 AND p.aicpu_match <> 'shared'
),

at_stake AS MATERIALIZED (
    SELECT i.*
    FROM aicpu_intervals AS i
    WHERE i.key IN (SELECT c.key FROM contested AS c)
),

-- Only contested records are scanned step by step. A row says which record meets which interval next.
scan AS (
    SELECT
        key,
        turn,
        number + 1 AS number,
        last_turn,
        NULL::BIGINT AS matched_position
    FROM contested
    WHERE is_repeat AND repeats_so_far = 1
    UNION ALL
    SELECT
        s.key,
        s.turn + CASE WHEN c.probe <= i.closes THEN 1 ELSE 0 END AS turn,
        i.number + CASE WHEN c.probe >= i.opens THEN 1 ELSE 0 END AS number,
        s.last_turn,
        CASE WHEN c.probe BETWEEN i.opens AND i.closes THEN c.position END AS matched_position
    FROM scan AS s
    INNER JOIN contested AS c ON s.key = c.key AND s.turn = c.turn
    INNER JOIN at_stake AS i ON s.key = i.key AND greatest(s.number, c.number) = i.number
    WHERE s.turn <= s.last_turn AND i.opens <= c.burst_reach
),

pairs AS (
    SELECT
        c.key,
        c.position,
        c.number
    FROM aicpu_claims AS c
    CROSS JOIN params AS p
    WHERE c.repeats_so_far = 0 OR p.aicpu_match = 'shared'
    UNION ALL
    SELECT
        key,
        matched_position AS position,
        number - 1 AS number
    FROM scan
    WHERE matched_position IS NOT NULL
)

SELECT
    k.is_cut,
    k.device_id,
    p.position,
    i.task_uid,
    i.batch_id,
    n.name
FROM pairs AS p
INNER JOIN aicpu_intervals AS i USING (key, number)
INNER JOIN aicpu_keys AS k USING (key)
LEFT JOIN rec_aicpu_names AS n USING (device_id, stream_id, task_id, batch_id)
