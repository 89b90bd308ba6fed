-- The value of a row of thresholds.toml, or the user's override, as a DOUBLE.
CREATE MACRO threshold(wanted) AS (
    SELECT
        CASE
            WHEN count(*) = 0 THEN error('there is no threshold ' || wanted || '. `ascendql thresholds` lists them.')
            ELSE max(known_threshold.value)
        END
    FROM threshold_values AS known_threshold
    WHERE known_threshold.name = wanted
);
