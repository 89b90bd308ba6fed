-- One row per card and pipe: how busy the pipe was, as a mean over the card's first runs on each detailed device.
-- version: 1
-- grain: card, counter
WITH runs AS (
    SELECT
        c.card,
        g.device,
        unnest(g.first_tasks) AS task_uid
    FROM report_run_groups AS g
    INNER JOIN report_card_ids AS c ON g.card_key = c.card_key
    WHERE NOT c.is_rest
),

first_runs AS (
    SELECT
        r.card,
        d.capture_id,
        r.task_uid
    FROM runs AS r
    INNER JOIN report_origins AS d ON r.device = d.device
    QUALIFY row_number() OVER (PARTITION BY r.card, r.device ORDER BY r.task_uid) <= 32
)

SELECT
    r.card,
    c.counter,
    avg(c.value) AS share
FROM kernel_counters AS c
INNER JOIN first_runs AS r USING (capture_id, task_uid)
WHERE ends_with(c.counter, '_ratio')
GROUP BY r.card, c.counter
HAVING avg(c.value) > 0
