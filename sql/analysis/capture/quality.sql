-- One row per kind of data that was dropped, unmatched, repaired or missing.
-- version: 2
-- grain: device_id, code, message
WITH recorded_rows AS (
    SELECT device_id, 'kernels' AS concerns, duration_ns FROM kernel_runs WHERE NOT is_communication
    UNION ALL
    SELECT device_id, 'comm_ops' AS concerns, duration_ns FROM comm_runs
    UNION ALL
    SELECT device_id, 'comm_tasks' AS concerns, duration_ns FROM comm_task_runs
    UNION ALL
    SELECT device_id, 'steps' AS concerns, end_ns - start_ns AS duration_ns FROM step_spans WHERE source <> 'capture'
    UNION ALL
    -- Host calls nest, so their times do not add up.
    SELECT NULL AS device_id, 'api_calls' AS concerns, NULL AS duration_ns FROM api_calls
),

device_totals AS (
    SELECT
        device_id,
        concerns,
        count(*) AS count,
        sum(duration_ns) AS duration_ns
    FROM recorded_rows
    GROUP BY device_id, concerns
),

-- A note without a device is measured against all devices.
losses AS (
    SELECT
        n.*,
        coalesce(sum(t.count), 0) AS recorded_count,
        sum(t.duration_ns) AS recorded_ns
    FROM (
        SELECT
            device_id,
            code,
            message,
            concerns,
            coalesce(is_kept, FALSE) AS is_kept,
            bool_or(severity = 'warning') AS is_damage,
            sum(count) AS count,
            CASE WHEN count(duration_ns) = count(*) THEN sum(duration_ns) END AS known_ns
        FROM quality_notes
        WHERE count > 0
        GROUP BY ALL
    ) AS n
    LEFT JOIN device_totals AS t ON n.concerns = t.concerns AND coalesce(n.device_id = t.device_id, TRUE)
    GROUP BY ALL
),

-- Where the time is not known, each row stands for the mean of those that were recorded.
shares AS (
    SELECT
        *,
        coalesce(known_ns, count * recorded_ns / recorded_count) AS lost_ns,
        CASE WHEN concerns IS NOT NULL THEN least(1, coalesce(
            known_ns / nullif(coalesce(recorded_ns, 0) + if(is_kept, 0, known_ns), 0),
            count / (recorded_count + if(is_kept, 0, count))
        )) END AS share
    FROM losses
),

notes AS (
    SELECT
        device_id,
        code,
        message,
        bool_or(is_damage OR share >= threshold('loss_warning_share')) AS is_warning,
        bool_or(
            share >= threshold('loss_severe_share') AND concerns IN ('kernels', 'comm_ops', 'comm_tasks')
            AND (is_damage OR NOT is_kept)
        ) AS is_severe,
        sum(count) AS count,
        arg_max({'concerns': concerns, 'ns': lost_ns, 'share': share, 'is_estimate': known_ns IS NULL}, share) AS loss
    FROM shares
    GROUP BY device_id, code, message
)

SELECT
    device_id,                                    -- NULL if it concerns the host or the whole capture
    code,                                         -- a stable name for the kind
    if(is_warning, 'warning', 'info') AS severity,  -- warning if it shows damage or its share counts; info if it is ordinary
    CAST(count AS BIGINT) AS count,               -- how many rows or values
    message || loss_in_words(loss) AS message,    -- what happened and how much it stands for, in words
    loss.concerns,                                -- the table that lacks them: kernels, comm_ops, comm_tasks, api_calls or steps; or NULL
    try_cast(loss.ns AS BIGINT) AS duration_ns,   -- the time that they stand for; NULL if it is unknown
    loss.share,                                   -- of all the time or, failing that, all the rows that the table should have; 0 to 1
    loss.is_estimate,                             -- duration_ns and share count each row as an average one
    coalesce(is_severe, FALSE) AS is_severe       -- so much is missing that the diagnosis says so first, and the gate fails
FROM notes
ORDER BY is_severe DESC, severity DESC, code ASC, device_id ASC
