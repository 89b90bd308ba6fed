-- One row per group hash whose string the job's metadata gives.
-- version: 1
-- grain: group_hash
SELECT
    group_hash,
    min(group_name) AS group_name
FROM rec_groups
GROUP BY group_hash
