-- One row per row of faults that a finding counts. Kernels and calls that several checks name go to only one of them.
-- version: 1
-- grain: none
-- scope: private
WITH named AS (
    SELECT
        f.* REPLACE (coalesce(f.min_ns, threshold('kernel_fault_share') * d.computing_ns) AS min_ns),
        coalesce(g.operator, o.name) AS name,
        (f.cost_ns * (1 - f.scale))::BIGINT AS spared_ns,
        coalesce(spared_ns, f.cost_ns) AS weight_ns
    FROM faults AS f
    INNER JOIN checked_devices AS d USING (capture_id, device_id)
    LEFT JOIN kernel_groups AS g USING (capture_id, device_id, group_id)
    LEFT JOIN exposed_calls AS o USING (capture_id, device_id, op_uid)
    WHERE f.lacks IS NULL AND f.cost_ns IS NOT NULL
),

candidates AS (
    SELECT
        *,
        sum(weight_ns) OVER (PARTITION BY capture_id, device_id, check_id, group_id, op_uid) AS bid_ns
    FROM named
    QUALIFY sum(weight_ns) OVER (PARTITION BY capture_id, device_id, check_id) >= min_ns
),

assigned AS (
    SELECT * FROM candidates
    QUALIFY rank() OVER (
        PARTITION BY capture_id, device_id, group_id, op_uid, if(can_overlap, check_id, NULL)
        ORDER BY is_general IS TRUE ASC, bid_ns DESC, check_id ASC
    ) = 1
)

SELECT * EXCLUDE (bid_ns) FROM assigned
QUALIFY sum(weight_ns) OVER (PARTITION BY capture_id, device_id, check_id) >= min_ns
