-- One row per count of something dropped, unmatched, repaired or missing. A stage adds rows with `into: quality_notes`.
-- version: 1
-- grain: none
-- scope: private
-- inline: true
SELECT * FROM capture_quality
