-- One row per event of the vendor's Overlap Analysis; `tid` is its track. Unlike `overlap` it takes in the warm-up, is made
-- from what a cut holds, and counts kernels on the streams that drive communication as computing.
-- version: 1
-- grain: none
WITH windows AS (
    SELECT
        device_id,
        coalesce(w.tasks_from_ns, 0) AS from_ns,
        coalesce(w.end_ns, 9223372036854775807) AS to_ns,
        nullif(p.model_id, no_id()) AS graph_id
    FROM rec_devices
    LEFT JOIN export_window AS w USING (device_id)
    CROSS JOIN params AS p
),

kernel_times AS (
    SELECT
        device_id,
        nearest_end(k.start_ns, k.start_frac, 0) AS start_ns,
        nearest_end(k.start_ns, k.start_frac, k.duration) AS end_ns
    FROM rec_kernels AS k
    INNER JOIN windows AS w USING (device_id)
    WHERE
        is_timed(k.start_ns, k.duration)
        AND NOT is_comm_kernel(k.name)
        AND k.start_ns <= w.to_ns AND k.duration >= w.from_ns - k.start_ns
        AND (w.graph_id IS NULL OR k.model_id = w.graph_id)
),

call_times AS (
    SELECT
        device_id,
        nearest_end(start_ns, start_frac, 0) AS start_ns,
        nearest_end(start_ns, start_frac, duration) AS end_ns
    FROM export_comm_calls
),

computing AS (
    SELECT * FROM interval_union(kernel_times)
),

communicating AS (
    SELECT * FROM interval_union(call_times)
),

either AS (
    SELECT * FROM computing
    UNION ALL
    SELECT * FROM communicating
),

busy AS (
    SELECT * FROM interval_union(either)
),

-- In the export of a graph, the tasks of other models have no host record, so they all widen the span.
work AS (
    SELECT * FROM busy
    UNION ALL
    SELECT
        device_id,
        nearest_end(t.start_ns, t.start_frac, 0) AS start_ns,
        nearest_end(t.start_ns, t.start_frac, t.duration) AS end_ns
    FROM rec_tasks AS t
    INNER JOIN windows AS w USING (device_id)
    WHERE
        is_timed(t.start_ns, t.duration)
        AND (widens_span(t.host_type) OR t.model_id <> w.graph_id)
        AND t.start_ns <= w.to_ns AND t.duration >= w.from_ns - t.start_ns
        AND device_id IN (SELECT DISTINCT b.device_id FROM busy AS b)
),

extents AS (
    SELECT
        device_id,
        coalesce(min(d.span_start_ns), min(w.start_ns)) AS start_ns,
        coalesce(max(d.span_end_ns), max(w.end_ns)) AS end_ns
    FROM work AS w
    INNER JOIN rec_devices AS d USING (device_id)
    GROUP BY device_id
)

SELECT
    *,
    0 AS tid
FROM computing
UNION ALL
SELECT
    *,
    1 AS tid
FROM communicating
UNION ALL
SELECT
    *,
    2 AS tid
FROM interval_subtract(communicating, computing)
UNION ALL
-- The vendor writes an empty event where computing begins with a call, or ends with one that began no later.
SELECT
    device_id,
    start_ns,
    start_ns AS end_ns,
    2 AS tid
FROM communicating
INNER JOIN computing USING (device_id, start_ns)
UNION ALL
SELECT
    device_id,
    end_ns AS start_ns,
    end_ns,
    2 AS tid
FROM communicating AS m
INNER JOIN computing AS c USING (device_id, end_ns)
WHERE c.start_ns >= m.start_ns
UNION ALL
SELECT
    *,
    3 AS tid
FROM interval_subtract(extents, busy)
