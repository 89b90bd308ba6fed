-- One row per detailed device, drawn step, phase, block and card, for the cards that take longest in the block.
-- version: 1
-- grain: device, step, phase, block, card
WITH summed AS (
    SELECT
        k.device,
        k.step_id AS step,
        p.phase,
        p.block,
        k.card_key,
        count(*) AS count,
        CAST(sum(k.duration_ns) AS BIGINT) AS total_ns
    FROM report_runs AS k
    SEMI JOIN report_steps AS s ON k.step_id = s.step AND s.is_drawn
    INNER JOIN kernel_parts AS p ON k.capture_id = p.capture_id AND k.task_uid = p.task_uid
    GROUP BY k.device, k.step_id, p.phase, p.block, k.card_key
)

SELECT
    s.device,
    s.step,
    s.phase,
    s.block,
    c.card,
    s.count,
    s.total_ns
FROM summed AS s
INNER JOIN report_card_ids AS c ON s.card_key = c.card_key
WHERE NOT c.is_rest
QUALIFY row_number() OVER (PARTITION BY s.device, s.step, s.phase, s.block ORDER BY s.total_ns DESC, c.card ASC) <= 8
