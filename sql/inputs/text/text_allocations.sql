-- One row per block that an operator allocated or freed. msprof gives a lifetime where the framework gives the release.
-- version: 1
-- grain: row_id
-- into: rec_allocations
SELECT
    a.row_id,
    own_device(device_number(a.device), d.device_id, d.is_alone) AS device_id,
    a.name AS operator,
    kib_as_bytes(abs(a.size_kb)) AS size_bytes,
    instant(a.start_ns, 0) AS start_ns,
    instant(coalesce(a.end_ns, a.start_ns + thousandths(a.duration_us)), 0) AS end_ns
FROM src_csv_allocations AS a
CROSS JOIN default_device AS d
