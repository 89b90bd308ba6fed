-- One row per count of something that the input stages dropped, repaired or missed.
-- version: 1
-- grain: none
-- scope: private
-- inline: true
SELECT * FROM rec_quality
