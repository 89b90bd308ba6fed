-- One row per job, rank and step: where the step's time went, and the rank's pipeline stage.
-- version: 2
-- grain: capture_id, device_id, step_id
WITH split AS (
    SELECT
        *,
        least(free_ns, greatest(0, e2e_ns - stage_ns - coalesce(bubble_ns, 0))) AS margin_ns
    FROM job_step_overall
)

SELECT
    m.job_id,            -- its row in jobs
    m.capture_id,        -- the capture of this rank
    m.rank,              -- NULL if unknown
    m.device_id,         -- NPU number on its host
    m.stage,             -- pipeline stage, from 0; NULL if the job shows none
    s.step_id,           -- its row in steps
    s.e2e_ns,            -- computing_ns + uncovered_ns + free_ns + margin_ns
    s.computing_ns,      -- at least one kernel ran
    s.uncovered_ns,      -- communication with no kernel running
    s.free_ns - s.margin_ns AS free_ns,  -- neither, between the step's first kernel or call and its last
    s.margin_ns,         -- free time before and after those; free_ns + margin_ns is the free_ns of step_overall
    s.communication_ns,  -- at least one call was under way, covered or not
    s.p2p_ns,            -- summed time of point-to-point calls
    s.bubble_ns,         -- the part of wait_ns in the pipeline's point-to-point calls
    s.stage_ns,          -- from the first kernel or call to the last, less bubble_ns
    s.preparing_ns,      -- from the step's start on the host to its first kernel or call
    s.wait_ns,           -- the part of uncovered_ns spent waiting for another rank
    s.transmit_ns,       -- the part spent moving data
    s.lead_in_ns         -- the part of margin_ns before the capture's first task
FROM split AS s
INNER JOIN member_stages AS m ON s.capture_id = m.capture_id AND s.device_id = m.device_id
ORDER BY m.member, s.step_id
