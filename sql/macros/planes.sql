-- The times of calls, from rows of comm_planes with an `owner` column that says which call each counts for.
-- A call's main plane is that of its first master task; one without a master has NULL for that plane's times.
CREATE MACRO main_plane_times(pieces) AS TABLE
WITH planes AS (
    SELECT
        owner,
        bool_or(is_described) AS is_described,
        min(first_position) AS first_position,
        min(first_master) AS first_master,
        min(master_start_ns) AS master_start_ns,
        max(end_ns) - min(start_ns) + (arg_max(end_frac, end_ns) - arg_min(start_frac, start_ns)) AS elapse,
        sum(transit) AS transit,
        sum(wait) AS wait,
        arg_min(synchronization, first_position) AS synchronization
    FROM query_table(pieces)
    GROUP BY owner, plane_id
)

SELECT
    owner,
    bool_or(is_described) AS is_described,
    min(first_position) AS first_position,
    min(master_start_ns) AS master_start_ns,
    arg_min(elapse, first_master) AS elapse,
    arg_min(transit, first_master) AS transit,
    arg_min(wait, first_master) AS wait,
    arg_min(synchronization, first_master) AS synchronization,
    max(wait) AS longest_wait,
    max(transit) AS longest_transit
FROM planes
GROUP BY owner;
