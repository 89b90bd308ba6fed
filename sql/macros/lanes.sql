-- Rows of a trace. Perfetto drops a slice that partly overlaps another on its thread, so such slices get extra lanes.

-- The distinct intervals of `slices` (track, start_ns, end_ns) that must leave their track, each with a lane from 1.
-- One during which no other starts stays. The rest take lanes in turn, as many as the longest reach among them needs.
CREATE MACRO extra_lanes(slices) AS TABLE
WITH crowded AS (
    SELECT
        track,
        start_ns,
        end_ns
    FROM query_table(slices)
    QUALIFY lead(start_ns) OVER (PARTITION BY track ORDER BY start_ns, end_ns) < end_ns
),

numbered AS (
    SELECT
        *,
        row_number() OVER in_order AS number,
        coalesce(start_ns >= max(end_ns) OVER (in_order ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), TRUE) AS is_first
    FROM (SELECT DISTINCT * FROM crowded) AS once
    WINDOW in_order AS (PARTITION BY track ORDER BY start_ns, end_ns)
),

starts AS (
    SELECT
        track,
        start_ns,
        max(number) AS number
    FROM numbered
    GROUP BY track, start_ns
),

reaching AS (
    SELECT
        n.*,
        s.number - n.number AS reach,
        max(CASE WHEN n.is_first THEN n.number END) OVER (PARTITION BY n.track ORDER BY n.number) AS first_number
    FROM numbered AS n
    ASOF INNER JOIN starts AS s ON n.track = s.track AND n.end_ns > s.start_ns
)

SELECT
    track,
    start_ns,
    end_ns,
    1 + (number - first_number) % (1 + max(reach) OVER (PARTITION BY track, first_number)) AS lane
FROM reaching;

-- One number for a row of the trace. Rows sort by it: by device, then layer, then thread. The host is device -1.
CREATE MACRO track_of(device_id, layer, thread) AS
((device_id + 1) % 65536 * 8 + layer) * 17592186044416 + coalesce(thread, 0) % 17592186044416;

CREATE MACRO track_process(track) AS track // 17592186044416;

CREATE MACRO track_thread(track) AS track % 17592186044416;

-- Exact microseconds, the unit of a trace.
CREATE MACRO trace_time(ns) AS CAST(CAST(ns AS DECIMAL(18, 0)) * 0.001 AS VARCHAR);

CREATE MACRO trace_text(words) AS CAST(to_json(words) AS VARCHAR);

-- `,"key":value`, or nothing if the value is unknown.
CREATE MACRO trace_argument(key, value) AS coalesce(',"' || key || '":' || value, '');

CREATE MACRO overlap_name(kind) AS CASE kind
    WHEN 'computing' THEN 'Computing'
    WHEN 'communication' THEN 'Communication'
    WHEN 'uncovered' THEN 'Communication(Not Overlapped)'
    WHEN 'free' THEN 'Free'
END;
