-- One row per stretch of a device's time: the one account that all totals are summed from. Its rows do not overlap and
-- leave no hole. Those that are not lead-in add up to overall.e2e_ns. A device without kernels has only its communication.
-- version: 1
-- grain: none
WITH stretches AS (
    SELECT device_id, start_ns, end_ns, 'computing' AS track, 'computing' AS kind
    FROM computing_stretches
    UNION ALL BY NAME
    SELECT *, 'communication' AS track
    FROM split_waiting(uncovered_calls)
    UNION ALL BY NAME
    SELECT
        g.device_id,
        coalesce(p.start_ns, g.start_ns) AS start_ns,
        coalesce(p.end_ns, g.end_ns) AS end_ns,
        'free' AS track,
        coalesce(p.kind, gap_kind(g.verdict)) AS kind,
        if(p.kind IS NULL, gap_cause(g.verdict), p.cause) AS cause,
        g.is_lead_in,
        p.call_uid,
        p.host_call,
        g.next_task_uid
    FROM gaps AS g
    LEFT JOIN gap_parts AS p ON g.device_id = p.device_id AND g.start_ns = p.gap_start_ns
)

SELECT
    device_id,                                   -- NPU number on its host
    step_id,                                     -- NULL between steps
    kind,                                        -- computing; transfer, peer_wait or communication (not split); copy, host_wait, queued, unexplained or outside
    cause,                                       -- of host_wait: what the host did. Of queued: kernel_wait or held. Of peer_wait: the check that explains it, if any
    start_ns,                                    -- ns since the epoch
    end_ns - start_ns AS duration_ns,            -- length of the stretch
    end_ns,                                      -- start_ns + duration_ns
    coalesce(is_lead_in, FALSE) AS is_lead_in,   -- the first step has begun, but E2E, which starts with the first task, has not
    op_uid,                                      -- of communication: the call that holds the device, in comm_ops
    call_uid AS host_call_uid,                   -- of host_wait: the host's call, in api_calls
    host_call,                                   -- its name
    next_task_uid                                -- of free time: the kernel that ends the gap, in kernels
FROM by_step(stretches)
