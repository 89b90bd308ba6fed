-- One row per result of a user's own check (--stages), as the check gave it. findings and check_status include them.
-- version: 1
-- grain: none
SELECT
    coalesce(c.device_id, (SELECT min(d.device_id) FROM devices AS d)) AS device_id,  -- NPU number on its host
    coalesce(c.check_id, 'unnamed') AS check_id,                                      -- as in findings
    c.needs,                                                                          -- as in check_status
    c.is_clean,                                                                       -- the check found nothing
    lower(c.severity) AS severity,                                                    -- as in findings; NULL to grade by the cost
    coalesce(list_sum(list_transform(c.claims, LAMBDA claim: claim.cost_ns))::BIGINT, c.cost_ns) AS cost_ns,  -- as in findings
    CASE WHEN c.takes_rest THEN c.pool END AS cost_pool,                              -- the kind of time that stands for the cost, if the check names one
    c.place,                                                                          -- as in findings
    c.title,                                                                          -- as in findings
    c.message,                                                                        -- as in findings
    c.remedy,                                                                         -- as in findings
    c.evidence_sql                                                                    -- as in findings
FROM checks AS c
