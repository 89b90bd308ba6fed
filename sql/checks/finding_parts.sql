-- One row per group of kernels, or communication call, that a finding counts. A finding's rows add up to its cost.
-- version: 1
-- grain: none
SELECT
    capture_id,    -- as in findings
    d.rank,        -- as in findings
    device_id,     -- as in findings
    f.check_id,    -- as in findings
    f.group_id,    -- its row in kernel_groups; NULL for a call
    f.op_uid,      -- its row in comm_ops; NULL for kernels
    f.name,        -- the operator or the call
    f.detail,      -- what the check says of it, such as the fused API that fits
    f.cost_ns,     -- the measured time of these kernels, or the call's transfer time in the ledger
    f.spared_ns    -- how much shorter the remedy would make them; NULL if unknown. The job gains findings.saving_ns.
FROM counted_faults AS f
INNER JOIN checked_devices AS d USING (capture_id, device_id)
ORDER BY ALL
