-- One row per transport that carried data.
-- version: 1
-- grain: position
SELECT
    transport,
    sum(size_bytes) AS size_bytes,
    sum(size_bytes) / nullif(sum(duration_ns), 0) AS bytes_per_ns,
    row_number() OVER (ORDER BY sum(size_bytes) DESC, transport ASC) AS position
FROM comm_traffic
WHERE NOT is_warmup AND size_bytes > 0
GROUP BY transport
ORDER BY position
LIMIT 8
