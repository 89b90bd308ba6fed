-- One row per finding: first the one that saves most, or that costs most where no saving is known.
-- version: 2
-- grain: none
-- files: per capture
WITH fired AS (
    SELECT
        r.* REPLACE (CASE WHEN r.cost_ns >= 0 THEN r.cost_ns END AS cost_ns),
        d.rank,
        d.run_ns,
        d.steps,
        NULL::BIGINT AS saving_ns,
        NULL::DOUBLE AS saving_share,
        json_merge_patch(r.facts, json_object(
            'cost_ns', r.cost_ns, 'place', r.place, 'pytorch', nullif(d.has_pytorch, FALSE), 'no_pytorch', nullif(NOT d.has_pytorch, FALSE)
        ))::VARCHAR AS all_facts
    FROM check_results AS r
    LEFT JOIN checked_devices AS d ON r.capture_id = d.capture_id AND r.device_id = d.device_id
    WHERE r.lacks IS NULL AND r.needs IS NULL AND r.is_clean IS NOT TRUE
),

weighed AS (
    SELECT
        * REPLACE (if(facts IS NULL, NULL, all_facts) AS facts),
        cost_ns / nullif(run_ns, 0) AS share
    FROM fired
)

SELECT
    capture_id,      -- the capture: a slug of its folder's name and a hash of its metadata
    rank,            -- rank of the device in its job; NULL if unknown
    device_id,       -- NPU number on its host
    check_id,        -- the check that found it
    coalesce(severity, CASE
        WHEN coalesce(saving_share, share) >= threshold('high_severity_share') THEN 'high'
        WHEN coalesce(saving_share, share) >= threshold('medium_severity_share') THEN 'medium'
        ELSE 'low'
    END) AS severity,  -- high, medium or low: by saving_share, or else by share
    cost_ns,         -- the measured time that it concerns, over the whole capture; NULL if unknown
    share,           -- cost_ns as a fraction of the run: E2E and the lead-in, less the ledger's outside and late_start
    place,           -- the operators, calls or settings concerned
    coalesce(message, sentences(check_id || '.message', facts), check_id) AS message,  -- what was found, in the language of --lang
    coalesce(remedy, sentences(check_id || '.remedy', facts)) AS remedy,               -- what to do about it
    evidence_sql,    -- a query for `ascendql query` that shows it; its column cost_ns adds up to the cost
    coalesce(title, sentences(check_id || '.title', facts), check_id) AS title,  -- the finding in a few words
    saving_ns,       -- what the job would gain over all steps, by a replay with the remedy on every rank; NULL if unknown
    saving_share,    -- saving_ns as a fraction of the job's steps
    steps,           -- number of steps over which cost_ns and saving_ns are summed; NULL if the capture has none
    facts            -- a JSON object of the values that the words are made from; NULL for a user's check
FROM weighed
ORDER BY coalesce(saving_ns, cost_ns) DESC NULLS LAST, check_id ASC, capture_id ASC, device_id ASC, message ASC
