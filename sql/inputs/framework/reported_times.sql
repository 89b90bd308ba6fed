-- One row per call of the report, with the times of its main plane.
-- version: 1
-- grain: op_uid
-- into: rec_comm_times
-- inline: true
SELECT
    op_uid,
    device_id,
    elapse_ns,
    transit_ns,
    wait_ns,
    synchronization_ns
FROM matched_reports
