-- One row per communication call in the framework's own report, with the times of its main plane.
-- version: 1
-- grain: op_uid
SELECT
    NULL::BIGINT AS op_uid,
    NULL::BIGINT AS device_id,
    NULL::BIGINT AS elapse_ns,
    NULL::BIGINT AS transit_ns,
    NULL::BIGINT AS wait_ns,
    NULL::BIGINT AS synchronization_ns
WHERE FALSE
