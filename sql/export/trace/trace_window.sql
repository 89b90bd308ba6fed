-- One row: the time that the trace shows. A slice that touches it is drawn whole.
-- version: 1
-- grain: none
SELECT
    coalesce(min(start_ns), 0) AS start_ns,
    coalesce(max(end_ns), 9223372036854775807) AS end_ns
FROM export_window
WHERE end_ns > 0
