-- One row per threshold, with the value that this result was made with.
-- version: 1
-- grain: name
SELECT
    name,           -- as --set takes it
    value,          -- the value in force; NULL if it has no default and was not set
    default_value,  -- the value without --set
    unit,           -- of both values; a share lies between 0 and 1
    meaning         -- what the value decides
FROM threshold_values
