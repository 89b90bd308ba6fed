-- One row per finding: first the one that saves most, or that costs most where no saving is known.
-- version: 2
-- grain: none
-- files: per capture
WITH job_waits AS (
    SELECT
        job_id,
        max(wait_ns) AS wait_ns
    FROM checked_devices
    GROUP BY job_id
),

gains AS (
    SELECT
        job_id,
        check_id,
        steps,
        -- A replay can come out a little longer where a rank that was not captured pins the end.
        greatest(saving_ns, 0) AS gain_ns,
        gain_ns / nullif(recorded_ns, 0) AS gain_share,
        -- The replay leaves absent ranks as recorded. If a grave fault outweighs all waiting for them, they were more
        -- likely held up by it, and the saving is unknown.
        gain_ns < threshold('high_severity_share') * recorded_ns AND saving_high_ns >= threshold('high_severity_share') * recorded_ns
        AND saving_high_ns - gain_ns > coalesce(w.wait_ns, 0) AS is_unknown,
        json_object(
            'saving_ns', CASE WHEN greatest(gain_ns, saving_high_ns) > 0 THEN gain_ns END,
            'is_hidden', nullif(greatest(gain_ns, saving_high_ns) = 0, FALSE),
            -- The range is worth telling if it is wide enough to change the severity, or if only its top is a gain.
            'is_uncertain', nullif(
                saving_high_ns - saving_low_ns >= threshold('medium_severity_share') * recorded_ns OR (gain_ns = 0 AND saving_high_ns > 0), FALSE
            ),
            'step_low_ns', greatest(saving_low_ns, 0) // steps, 'step_high_ns', greatest(saving_high_ns, 0) // steps
        ) AS facts
    FROM savings
    LEFT JOIN job_waits AS w USING (job_id)
),

fired AS (
    SELECT
        r.* EXCLUDE (cost_ns, facts),
        d.rank,
        CASE WHEN r.cost_ns >= 0 THEN r.cost_ns END AS cost_ns,
        CASE WHEN r.cost_ns >= 0 THEN r.cost_ns / nullif(d.run_ns, 0) END AS share,
        coalesce(g.steps, d.steps) AS steps,
        if(g.is_unknown, NULL, g.gain_ns) AS saving_ns,
        if(g.is_unknown, NULL, g.gain_share) AS saving_share,
        CASE WHEN r.facts IS NOT NULL THEN json_merge_patch(
            json_merge_patch(r.facts, coalesce(g.facts, '{}')),
            json_object('cost_ns', r.cost_ns, 'place', r.place, if(d.has_pytorch, 'pytorch', 'no_pytorch'), TRUE)
        )::VARCHAR END AS facts
    FROM check_results AS r
    LEFT JOIN checked_devices AS d ON r.capture_id = d.capture_id AND r.device_id = d.device_id
    LEFT JOIN gains AS g ON d.job_id = g.job_id AND r.check_id = g.check_id
    WHERE r.lacks IS NULL AND r.needs IS NULL AND r.is_clean IS NOT TRUE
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
FROM fired
ORDER BY
    coalesce(saving_ns, cost_ns) DESC NULLS LAST, json_extract(facts, 'step_high_ns')::BIGINT DESC NULLS LAST,
    cost_ns DESC NULLS LAST, check_id ASC, capture_id ASC, device_id ASC, message ASC
