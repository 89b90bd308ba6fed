-- One row per distinct call chain, as text.
-- version: 1
-- grain: stack_id
-- into: rec_stacks
-- DuckDB cannot spill an aggregate of strings to disk. So a stack is gathered as numbers, and its text is made last.
WITH frames AS (
    SELECT
        id AS frame,
        value,
        CAST(row_number() OVER (ORDER BY id) AS INTEGER) AS position
    FROM src_db_strings
    WHERE id IN (SELECT DISTINCT f.frame FROM src_db_frames AS f) AND value IS NOT NULL
),

stacks AS (
    SELECT
        f.callchain_id AS stack_id,
        list((try_cast(f.depth AS INTEGER), t.position)) AS entries
    FROM src_db_frames AS f
    INNER JOIN frames AS t USING (frame)
    SEMI JOIN unified_stack_ids AS i ON f.callchain_id = i.stack_id
    GROUP BY f.callchain_id
),

texts AS (
    SELECT list(value ORDER BY position) AS by_position FROM frames
)

SELECT
    s.stack_id,
    array_to_string(list_select(t.by_position, list_transform(list_sort(s.entries), LAMBDA e: e[2])), chr(10)) AS call_stack
FROM stacks AS s
CROSS JOIN texts AS t
