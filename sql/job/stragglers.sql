-- One row per job and rank: whether the others wait for it and why, and how far its clock is off.
-- version: 2
-- grain: capture_id, device_id
SELECT
    m.job_id,                                      -- its row in jobs
    m.capture_id,                                  -- the capture of this rank
    m.rank,                                        -- NULL if unknown
    m.device_id,                                   -- NPU number on its host
    m.host,                                        -- name of the machine
    m.stage,                                       -- pipeline stage, from 0; NULL if the job shows none
    f.caused_ns AS caused_wait_ns,                 -- the others' summed waits in calls to which it came last, but for a late start
    f.wait_ns,                                     -- its own waits in matched calls, but for a late start; both NULL without any
    coalesce(starts_with(f.reason, 'slow_'), FALSE) AS is_slow,  -- it holds up the ranks of its stage throughout
    f.reason,                                      -- slow_compute, slow_host or slow_link if so; else stall, late_start or NULL
    f.excess_ns,                                   -- the time that it took beyond its peers for that reason
    j.cost_ns,                                     -- as in job_causes: the longest that any rank waits because of this
    f.stall_steps[1] AS stall_step_id,             -- the step of its longest stall
    f.start_skew_ns,                               -- how late it entered its first call; NULL if it was not late
    CASE WHEN m.job_size = 1 THEN 0 ELSE c.offset_ns END AS clock_offset_ns,  -- how far its clock is ahead of the lowest rank's; NULL if unknown
    CASE WHEN m.job_size = 1 THEN 0 ELSE c.uncertainty_ns END AS clock_uncertainty_ns  -- the offset is good to about this, either way
FROM member_stages AS m
LEFT JOIN rank_faults AS f ON m.member = f.member
LEFT JOIN job_causes AS j ON m.capture_id = j.capture_id AND m.device_id = j.device_id AND f.reason = j.verdict
LEFT JOIN clock_offsets AS c ON m.member = c.member
WHERE m.device_id IS NOT NULL
ORDER BY m.member
