-- Communication that the AI CPU drives, which the vendor calls Kfc.

CREATE MACRO kfc_origin(source) AS CASE WHEN source = 0 THEN 'expanded' ELSE 'fused' END;

-- In stored order, a device's Kfc tasks follow all those that the host issued.
CREATE MACRO after_host_tasks(row_id) AS row_id + 1000000000000;

-- The batch that begins at each of `flips`: the last flip's own number, plus the times the stream was destroyed.
CREATE MACRO kfc_batches(flips) AS TABLE
SELECT
    device_id,
    stream_id,
    timestamp,
    coalesce(last_value(nullif(flip_num, 65535) IGNORE NULLS) OVER stream, 0)
    + CAST(sum(CASE WHEN flip_num = 65535 THEN 1 ELSE 0 END) OVER stream AS BIGINT) AS kfc_batch
FROM query_table(flips)
WINDOW stream AS (PARTITION BY device_id, stream_id ORDER BY timestamp, row_id ROWS UNBOUNDED PRECEDING)
QUALIFY lead(timestamp) OVER stream IS DISTINCT FROM timestamp;
