-- One row per AI CPU record to be matched: all of them, and with is_cut once more those inside the exports' window.
-- version: 1
-- grain: is_cut, device_id, position
-- scope: private
-- inline: true
SELECT
    a.*,
    FALSE AS is_cut
FROM rec_aicpu AS a
UNION ALL
SELECT
    a.*,
    TRUE AS is_cut
FROM rec_aicpu AS a
INNER JOIN export_window AS w USING (device_id)
WHERE a.start_ns >= w.start_ns AND a.end_ns <= w.end_ns
