-- One row per id of a counter's name, with the counter's position in rec_counters.
-- version: 1
-- grain: id
WITH counter_ids AS (
    SELECT
        name AS id,
        min(row_id) AS first_row
    FROM src_db_counters
    GROUP BY name
),

counter_names AS (
    SELECT
        u.id,
        s.value AS name,
        min(u.first_row) OVER (PARTITION BY s.value) AS first_row
    FROM counter_ids AS u
    INNER JOIN src_db_strings AS s ON u.id = s.id
)

SELECT
    id,
    name,
    dense_rank() OVER (ORDER BY first_row) AS position,
    CASE WHEN ends_with(name, '_time') THEN 1000 ELSE 1 END AS stored_per_unit
FROM counter_names
