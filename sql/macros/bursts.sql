-- RDMA bursts. A run of payload tasks on one plane is one transfer. It ends with its closer, the 4th task after the run
-- (the 2nd in a send or receive), and the next burst is looked for only after that.

-- The tasks of `sequences` that a burst takes up. That table has device_id, call_id, plane_id, position, is_p2p, is_payload,
-- start_ns, start_frac, duration and size_bytes. burst_duration is NULL for payloads without a closer.
-- The scan is sequential, and so is a regular expression: each plane is spelled as a word, one letter a task (P for a
-- payload), in which the Last payload, the tasks Skipped and the Closer are rewritten in place.
CREATE MACRO rdma_bursts(sequences) AS TABLE
WITH words AS (
    SELECT
        device_id,
        call_id,
        plane_id,
        bool_or(is_p2p) AS is_p2p,
        list_sort(list(2 * position + CASE WHEN is_payload THEN 1 ELSE 0 END)) AS codes
    FROM query_table(sequences)
    GROUP BY device_id, call_id, plane_id
),

spelled AS (
    SELECT
        *,
        array_to_string(list_transform(codes, LAMBDA code: CASE WHEN code % 2 = 1 THEN 'P' ELSE '-' END), '') AS word
    FROM words
),

letters AS (
    SELECT
        device_id,
        call_id,
        plane_id,
        unnest(codes) // 2 AS position,
        unnest(string_split(
            CASE
                WHEN is_p2p THEN regexp_replace(word, 'P-.', 'LSC', 'g')
                ELSE regexp_replace(word, 'P-...', 'LSSSC', 'g')
            END,
            ''
        )) AS letter
    FROM spelled
),

numbered AS (
    SELECT
        *,
        -- Only a burst without a closer is followed by a dash.
        sum(CASE WHEN letter IN ('C', '-') THEN 1 ELSE 0 END) OVER (
            PARTITION BY device_id, call_id, plane_id ORDER BY position ROWS UNBOUNDED PRECEDING
        ) - CASE WHEN letter = 'C' THEN 1 ELSE 0 END AS burst
    FROM letters
),

members AS (
    SELECT
        n.*,
        s.start_ns,
        coalesce(s.start_frac, 0) AS start_frac,
        s.duration,
        s.size_bytes
    FROM numbered AS n
    INNER JOIN query_table(sequences) AS s ON n.device_id = s.device_id AND n.position = s.position
    WHERE n.letter <> '-'
),

bursts AS (
    SELECT
        device_id,
        call_id,
        plane_id,
        burst,
        min(position) AS first_position,
        CAST(sum(CASE WHEN letter IN ('P', 'L') THEN size_bytes END) AS BIGINT) AS burst_bytes,
        max(CASE WHEN letter = 'C' THEN start_ns END) - arg_min(start_ns, position)
        + (max(CASE WHEN letter = 'C' THEN start_frac + duration END) - arg_min(start_frac, position)) AS burst_duration
    FROM members
    GROUP BY device_id, call_id, plane_id, burst
)

SELECT
    m.device_id,
    m.position,
    m.position = b.first_position AS is_first,
    m.letter IN ('S', 'C') AS is_skipped,
    b.burst_bytes,
    b.burst_duration
FROM members AS m
INNER JOIN bursts AS b USING (device_id, call_id, plane_id, burst);

-- A task's GB/s as the vendor stores it, given its row of rdma_bursts, if any. A payload that was skipped keeps -1.
CREATE MACRO task_bandwidth(rdma_type, size_bytes, duration, is_skipped, burst_bytes, burst_duration) AS
CASE
    WHEN rdma_type IS DISTINCT FROM 'RDMA_SEND_PAYLOAD' OR burst_duration IS NULL
        THEN quotient_or_zero(size_bytes, duration)
    WHEN is_skipped THEN -1
    ELSE quotient_or_zero(burst_bytes, burst_duration)
END;
