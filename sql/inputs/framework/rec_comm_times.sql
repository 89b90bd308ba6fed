-- One row per communication call in the framework's own report, with the times of its main plane.
-- version: 1
-- grain: op_uid
-- inline: true
SELECT
    op_uid,
    device_id,
    elapse_ns,
    transit_ns,
    wait_ns,
    synchronization_ns
FROM matched_reports
