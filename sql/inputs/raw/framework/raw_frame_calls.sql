-- One row per Python frame. On its thread, a return ends the innermost open call, and is ignored if there is none.
-- A frame that never returns ends with the thread's last record.
-- version: 1
-- grain: call_uid
-- into: stored_calls
WITH balances AS (
    SELECT
        *,
        sum(1 - 2 * is_return) OVER (PARTITION BY thread_id ORDER BY time_ns, row_id ROWS UNBOUNDED PRECEDING) AS balance
    FROM src_raw_frames
    WHERE time_ns IS NOT NULL
),

-- A call and its return get the same depth. Each return without a call lowers the floor.
depths AS (
    SELECT
        *,
        balance + is_return - least(min(balance) OVER so_far, 0) AS depth
    FROM balances
    WINDOW so_far AS (PARTITION BY thread_id ORDER BY time_ns, row_id ROWS UNBOUNDED PRECEDING)
),

frames AS (
    SELECT
        row_id,
        thread_id,
        name_key,
        time_ns AS start_ns,
        lead(time_ns) OVER (PARTITION BY thread_id, depth ORDER BY time_ns, row_id) AS end_ns
    FROM depths
    QUALIFY is_return = 0
),

texts AS (
    SELECT
        name_key,
        arg_max(name, row_id) AS name
    FROM src_raw_frame_names
    GROUP BY name_key
),

first_calls AS (
    SELECT
        f.thread_id,
        coalesce(t.name, name_key) AS text,
        list(DISTINCT name_key) AS name_keys,
        min((f.time_ns, f.row_id)) AS first_call
    FROM src_raw_frames AS f
    LEFT JOIN texts AS t USING (name_key)
    WHERE f.is_return = 0
    GROUP BY ALL
),

-- A module's text is its class and its address. On each thread, those of a class are numbered by their first call.
names AS (
    SELECT
        thread_id,
        CASE
            WHEN contains(text, '######') THEN concat(
                'nn.Module: ', split_part(text, '######', 1), '_',
                row_number() OVER (PARTITION BY thread_id, split_part(text, '######', 1) ORDER BY first_call) - 1
            )
            ELSE text
        END AS name,
        unnest(name_keys) AS name_key
    FROM first_calls
),

threads AS (
    SELECT
        thread_id,
        max(time_ns) AS last_ns
    FROM src_raw_frames
    GROUP BY thread_id
)

SELECT
    raw_call_uid('python', f.row_id) AS call_uid,
    'python' AS level,
    n.name,
    thread_id,
    f.start_ns,
    0 AS start_frac,
    coalesce(f.end_ns, t.last_ns) - f.start_ns AS duration
FROM frames AS f
INNER JOIN names AS n USING (thread_id, name_key)
INNER JOIN threads AS t USING (thread_id)
