-- One row per detailed device and operator, among those that hold most at its peak.
-- version: 2
-- grain: device, operator
SELECT
    d.device,
    h.operator,
    h.count,
    h.size_bytes,
    h.share,
    count(*) OVER (PARTITION BY d.device) AS all_rows
FROM memory_holders AS h
INNER JOIN report_origins AS d USING (capture_id, device_id)
QUALIFY row_number() OVER (PARTITION BY d.device ORDER BY h.size_bytes DESC, h.operator ASC) <= 40
