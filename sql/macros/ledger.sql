-- The rules of the ledger that several stages need.

-- Computing, communication and free time each have their own borders between steps: see step_windows.
CREATE MACRO step_lane(device_id, track) AS
3 * device_id + CASE track WHEN 'computing' THEN 0 WHEN 'communication' THEN 1 ELSE 2 END;

-- `stretches`, which have device_id, track, start_ns and end_ns, cut at the borders of steps and given their step_id.
CREATE MACRO by_step(stretches) AS TABLE
WITH on_step_lanes AS (
    SELECT
        *,
        step_lane(device_id, track) AS lane
    FROM query_table(stretches)
)

SELECT
    * EXCLUDE (lane, label),
    label AS step_id
FROM interval_clip(on_step_lanes, step_windows);

-- `stretches` of communication calls, split into the ledger's kinds. Data moves only once the last rank has arrived, so
-- a call first waits, until waits_until_ns. The rest is transfer if that is known to be the whole wait: knows_wait.
CREATE MACRO split_waiting(stretches) AS TABLE
SELECT
    * EXCLUDE (waits_until_ns, knows_wait) REPLACE (least(end_ns, waits_until_ns) AS end_ns),
    'peer_wait' AS kind
FROM query_table(stretches)
WHERE start_ns < waits_until_ns
UNION ALL
SELECT
    * EXCLUDE (waits_until_ns, knows_wait) REPLACE (greatest(start_ns, waits_until_ns) AS start_ns),
    if(knows_wait, 'transfer', 'communication') AS kind
FROM query_table(stretches)
WHERE (end_ns <= waits_until_ns) IS NOT TRUE;

-- The ledger's kind and cause for what nothing more particular explains in a gap, from the gap's verdict.
CREATE MACRO gap_kind(verdict) AS if(verdict = 'kernel_wait', 'queued', verdict);

CREATE MACRO gap_cause(verdict) AS
CASE verdict WHEN 'host_wait' THEN 'unrecorded' WHEN 'kernel_wait' THEN 'kernel_wait' WHEN 'queued' THEN 'held' END;

-- The sums of the ledger's rows in `stretches`, per step and, with is_whole, per device. E2E leaves out the lead-in.
CREATE MACRO ledger_sums(stretches) AS TABLE
WITH sums_by_kind AS (
    SELECT
        capture_id,
        device_id,
        step_id,
        kind,
        is_lead_in,
        sum(duration_ns) AS ns
    FROM query_table(stretches)
    GROUP BY capture_id, device_id, step_id, kind, is_lead_in
)

SELECT
    capture_id,
    device_id,
    step_id,
    grouping(step_id) = 1 AS is_whole,
    sum(if(is_lead_in, ns, 0)) AS lead_in_ns,
    sum(ns) - if(is_whole, lead_in_ns, 0) AS e2e_ns,
    sum(if(kind = 'computing', ns, 0)) AS computing_ns,
    sum(if(kind = 'peer_wait', ns, 0)) AS wait_ns,
    sum(if(kind = 'transfer', ns, 0)) AS transmit_ns,
    sum(if(kind = 'communication', ns, 0)) AS unsplit_ns
FROM sums_by_kind
GROUP BY capture_id, device_id, ROLLUP(step_id)
HAVING is_whole OR step_id IS NOT NULL;

-- A sum of waiting or of transfer. Where there is none, but there is communication that could be either, it is unknown.
CREATE MACRO split_part_ns(part_ns, unsplit_ns) AS if(part_ns = 0 AND unsplit_ns > 0, NULL, coalesce(part_ns, 0));
