-- Task ids are 16 bits wide; a batch id counts how often a stream's ids have wrapped or started afresh.

-- The rows of `flips`, which has the columns of DeviceTaskFlip, counted along their stream, as with_batch_ids needs them.
CREATE MACRO numbered_flips(flips) AS TABLE
SELECT
    device_id,
    stream_id,
    task_id,
    timestamp AS flip_time,
    coalesce(flip_num = 65535, FALSE) AS is_destruction,
    row_number() OVER stream AS flip_count,
    coalesce(lead(timestamp) OVER stream > timestamp, TRUE) AS is_last_at_time
FROM query_table(flips)
WINDOW stream AS (PARTITION BY device_id, stream_id ORDER BY timestamp, row_id);

-- `logged`, which has device_id, stream_id, task_id, start_time and row_id, with a batch_id from the rows of `flips`.
-- A flip is logged a little late, so the unbroken run of tasks before it whose ids lie below its own already belongs to the
-- new batch. That does not hold for a destroyed stream, nor for a flip that no task follows.
CREATE MACRO with_batch_ids(logged, flips) AS TABLE
WITH by_time AS (
    SELECT
        t.*,
        coalesce(f.flip_count, 0) AS flip_count
    FROM query_table(logged) AS t
    ASOF LEFT JOIN (SELECT * FROM query_table(flips) WHERE is_last_at_time) AS f
        ON t.device_id = f.device_id AND t.stream_id = f.stream_id AND t.start_time >= f.flip_time
),

late_flips AS (
    SELECT
        t.device_id,
        t.stream_id,
        t.flip_count,
        max((t.start_time, t.row_id)) FILTER (t.task_id >= f.task_id) AS last_of_old_batch
    FROM by_time AS t
    INNER JOIN query_table(flips) AS f
        ON t.device_id = f.device_id AND t.stream_id = f.stream_id AND t.flip_count + 1 = f.flip_count
    WHERE NOT f.is_destruction
    GROUP BY t.device_id, t.stream_id, t.flip_count
),

followed AS (
    SELECT
        device_id,
        stream_id,
        max(flip_count) AS flip_count
    FROM by_time
    GROUP BY device_id, stream_id
),

corrections AS (
    SELECT l.*
    FROM late_flips AS l
    INNER JOIN followed AS f ON l.device_id = f.device_id AND l.stream_id = f.stream_id
    WHERE f.flip_count > l.flip_count
)

SELECT
    t.*,
    t.flip_count + CASE
        WHEN l.flip_count IS NULL THEN 0
        WHEN l.last_of_old_batch IS NULL OR (t.start_time, t.row_id) > l.last_of_old_batch THEN 1
        ELSE 0
    END AS batch_id
FROM by_time AS t
LEFT JOIN corrections AS l
    ON t.device_id = l.device_id AND t.stream_id = l.stream_id AND t.flip_count = l.flip_count;

-- The names of the numeric task types in a chip's device log, from type 0 on. NULL for a chip whose types are unknown.
CREATE MACRO log_type_names(chip_id) AS CASE WHEN chip_id IN (2, 3, 4, 5, 7, 8, 11) THEN [
    'AI_CORE', 'AI_CPU', 'AIV_SQE', 'PLACE_HOLDER_SQE', 'EVENT_RECORD_SQE', 'EVENT_WAIT_SQE',
    'NOTIFY_RECORD_SQE', 'NOTIFY_WAIT_SQE', 'WRITE_VALUE_SQE'
] || if(chip_id <= 4, ['SDMA_SQE', 'MAX_SQE'], [
    'VQ6_SQE', 'TOF_SQE', 'SDMA_SQE', 'VPC_SQE', 'JPEGE_SQE', 'JPEGD_SQE', 'DSA_SQE', 'ROCCE_SQE',
    'PCIE_DMA_SQE', 'HOST_CPU_SQE', 'CDQM_SQE', 'C_CORE_SQE'
]) END;
