-- One row per card, with its number in the page. Where there are too many, the lesser cards of a type share a number,
-- and so do the lesser types, whose `type` is then NULL.
-- version: 1
-- grain: card_key
WITH cards AS (
    SELECT
        card_key,
        any_value(type) AS type,
        sum(total_ns) AS total_ns,
        count(*) AS page_rows,
        min({ 'device': device, 'task_uid': first_tasks[1] }) AS first_run
    FROM report_run_groups
    GROUP BY card_key
),

types AS (
    SELECT
        type,
        row_number() OVER (ORDER BY sum(total_ns) DESC, type ASC) AS place,
        place <= 400 AND sum(max(page_rows)) OVER (ORDER BY sum(total_ns) DESC, type ASC) <= 12000 AS is_listed
    FROM cards
    GROUP BY type
),

judged AS (
    SELECT
        c.card_key,
        c.total_ns,
        c.first_run,
        CASE WHEN t.is_listed THEN c.type END AS type,
        NOT t.is_listed OR (
            row_number() OVER (PARTITION BY c.type ORDER BY c.total_ns DESC, c.card_key ASC) > 1
            AND (row_number() OVER by_time > 1200 OR sum(c.page_rows) OVER by_time > 12000)
        ) AS is_rest
    FROM cards AS c
    INNER JOIN types AS t ON c.type = t.type
    WINDOW by_time AS (ORDER BY c.total_ns DESC, c.card_key ASC)
)

SELECT
    card_key,
    type,
    is_rest,
    first_run.device,
    first_run.task_uid,
    dense_rank() OVER (ORDER BY type, if(is_rest, NULL, card_key)) - 1 AS card
FROM judged
