-- Edges across ranks: the transfer of a call begins when all its ranks have arrived. A rank's slack is its wait, so no
-- two clocks are compared.
-- version: 1
-- grain: none
-- into: dependencies
SELECT
    'arrival' AS kind,
    member,
    step_id,
    start_node AS source,
    met_node AS target,
    start_ns AS source_ns,
    start_ns + wait_ns - absent_ns AS target_ns,
    NULL::VARCHAR AS work,
    NULL::VARCHAR AS cause,
    uid,
    wait_ns - absent_ns AS slack_ns
FROM replay_meetings
UNION ALL
SELECT
    'meeting' AS kind,
    member,
    step_id,
    met_node AS source,
    all_node AS target,
    start_ns AS source_ns,
    start_ns + absent_ns AS target_ns,
    CASE WHEN lacks_ranks OR absent_ns > 0 THEN 'absent' END AS work,
    NULL AS cause,
    uid,
    0 AS slack_ns
FROM replay_meetings
WHERE is_last
UNION ALL
SELECT
    'transfer' AS kind,
    member,
    step_id,
    all_node AS source,
    end_node AS target,
    start_ns + wait_ns AS source_ns,
    end_ns AS target_ns,
    'transfer' AS work,
    if(is_unsplit, 'unsplit', NULL) AS cause,
    uid,
    0 AS slack_ns
FROM replay_meetings
