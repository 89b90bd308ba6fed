-- One row per slice of the timeline. Where a lane has more than its share of the page, the slices that start within a
-- sliver of time become one, which is named after what fills most of it.
-- version: 1
-- grain: none
WITH work AS (
    SELECT capture_id, device_id, step_id, 'ledger' AS lane, NULL AS track, kind, cause AS name, NULL AS task_uid, start_ns, end_ns
    FROM ledger
    UNION ALL
    SELECT capture_id, device_id, step_id, 'kernels' AS lane, stream_id AS track, NULL AS kind, NULL AS name, task_uid, start_ns, end_ns
    FROM kernels
    WHERE NOT is_warmup
    UNION ALL
    SELECT capture_id, device_id, step_id, 'calls' AS lane, tid AS track, kind, group_name AS name, NULL AS task_uid, start_ns, end_ns
    FROM comm_ops
    WHERE NOT is_warmup
    UNION ALL
    SELECT
        capture_id, device_id, step_id, 'layers' AS lane, NULL AS track, phase AS kind, CAST(layer AS VARCHAR) AS name,
        NULL AS task_uid, start_ns, start_ns + duration_ns AS end_ns
    FROM layers
),

placed AS MATERIALIZED (
    SELECT
        s.device,
        s.step_id,
        w.* EXCLUDE (capture_id, device_id, step_id, start_ns, end_ns),
        w.start_ns - s.zero_ns AS at_ns,
        w.end_ns - w.start_ns AS duration_ns
    FROM work AS w
    INNER JOIN report_strips AS s USING (capture_id, device_id, step_id)
    WHERE w.start_ns IS NOT NULL
),

lanes AS (
    SELECT
        device,
        step_id,
        lane,
        track,
        -- Each lane gives up the same share of its slices.
        greatest(count(*) * 45000 // sum(count(*)) OVER (), 1) AS room,
        if(count(*) <= room, 1, (max(at_ns) - min(at_ns)) // room + 1) AS sliver_ns
    FROM placed
    GROUP BY device, step_id, lane, track
),

alike AS (
    SELECT
        p.device,
        p.step_id,
        p.lane,
        p.track,
        p.at_ns // CAST(l.sliver_ns AS BIGINT) AS sliver,
        p.kind,
        p.name,
        arg_max(p.task_uid, p.duration_ns) AS task_uid,
        min(p.at_ns) AS at_ns,
        max(p.at_ns + p.duration_ns) AS end_ns,
        sum(p.duration_ns) AS busy_ns,
        count(*) AS count
    FROM placed AS p
    INNER JOIN lanes AS l
        ON p.device = l.device AND p.step_id = l.step_id AND p.lane = l.lane AND p.track IS NOT DISTINCT FROM l.track
    GROUP BY ALL
),

slices AS MATERIALIZED (
    SELECT
        device,
        step_id,
        lane,
        track,
        min(at_ns) AS at_ns,
        max(end_ns) - min(at_ns) AS duration_ns,
        CAST(sum(count) AS BIGINT) AS count,
        arg_max({ 'kind': kind, 'name': name, 'task_uid': task_uid }, (busy_ns, at_ns)) AS largest
    FROM alike
    GROUP BY device, step_id, lane, track, sliver
),

cards AS (
    SELECT
        k.device,
        k.task_uid,
        c.card
    FROM report_runs AS k
    SEMI JOIN slices AS s ON k.device = s.device AND k.task_uid = s.largest.task_uid
    INNER JOIN report_card_ids AS c ON k.card_key = c.card_key
)

SELECT
    s.step_id AS step,
    s.device,
    s.lane,
    s.track,
    s.at_ns,
    s.duration_ns,
    s.count,
    s.largest.kind,
    s.largest.name,
    c.card
FROM slices AS s
LEFT JOIN cards AS c ON s.device = c.device AND s.largest.task_uid = c.task_uid
