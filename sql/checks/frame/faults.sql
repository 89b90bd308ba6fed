-- One row per group of kernels, or communication call, with which a check finds fault. A check adds its rows with
-- `into: faults`. On a device where it finds nothing, it adds a row with neither, to be listed as clean or skipped.
-- version: 1
-- grain: none
-- scope: private
SELECT
    NULL::VARCHAR AS capture_id,
    NULL::BIGINT AS device_id,
    NULL::VARCHAR AS check_id,
    NULL::VARCHAR AS lacks,        -- as in check_results
    NULL::BIGINT AS group_id,      -- its row in kernel_groups
    NULL::BIGINT AS op_uid,        -- its row in comm_ops
    NULL::BIGINT AS cost_ns,       -- the measured time of the kernels at fault, or the call's transfer time in the ledger
    NULL::DOUBLE AS scale,         -- the remedy would make that time this many times as long; NULL if unknown
    NULL::BIGINT AS spared_launches,  -- how many kernels of the group the remedy would no longer launch
    NULL::DOUBLE AS min_ns,        -- the check is clean if its remedy spares less on the device; without it, by kernel_fault_share
    NULL::BOOLEAN AS is_general,   -- the check sees only a symptom, and leaves the kernels to a check that names a cause
    NULL::BOOLEAN AS can_overlap,  -- the fault is independent of all others, so it takes the kernels from no other check
    NULL::VARCHAR AS advice,       -- the sentence of wording.toml that fits. A fact of this name lists the rows' details.
    NULL::VARCHAR AS detail,       -- without it, the name of the operator or call
    NULL::VARCHAR AS facts         -- further facts, the same in all rows of the check and device
WHERE FALSE
