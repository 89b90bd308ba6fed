-- One row per device and part of its uncovered communication: waiting for a peer, moving data, or unsplit where the
-- capture cannot tell. `own_ns` is the part as measured, and `size_ns` what its findings may claim.
-- version: 1
-- grain: device_id, pool
-- scope: private
WITH exposed AS (
    SELECT
        device_id,
        sum(exposed_ns) AS exposed_ns,
        sum(exposed_waiting_ns) AS waiting_ns,
        sum(exposed_moving_ns) AS moving_ns,
        first(name ORDER BY exposed_waiting_ns DESC, op_uid ASC) AS most_waiting,
        first(name ORDER BY exposed_moving_ns DESC, op_uid ASC) AS most_moving,
        first(name ORDER BY waiting_ns IS NULL DESC, exposed_ns DESC, op_uid ASC) AS most_unsplit
    FROM exposed_calls
    GROUP BY device_id
),

-- Calls that run at the same time share the time that they leave uncovered.
split AS (
    SELECT
        s.device_id,
        s.e2e_ns,
        s.uncovered_ns,
        greatest(s.computing_ns, s.e2e_ns - s.uncovered_ns - s.computing_ns) AS rival_ns,
        coalesce(e.waiting_ns * s.uncovered_ns // nullif(e.exposed_ns, 0), 0)::BIGINT AS waiting_share_ns,
        coalesce((e.waiting_ns + e.moving_ns) * s.uncovered_ns // nullif(e.exposed_ns, 0), 0)::BIGINT AS split_ns,
        [e.most_waiting, e.most_moving, e.most_unsplit] AS places
    FROM check_scope AS s
    LEFT JOIN exposed AS e ON s.device_id = e.device_id
    WHERE s.uncovered_ns > 0
),

parts AS (
    SELECT
        device_id,
        uncovered_ns,
        waiting_share_ns AS waiting_ns,
        split_ns - waiting_share_ns AS moving_ns,
        unnest(['waiting', 'moving', 'unsplit']) AS pool,
        unnest([waiting_share_ns, split_ns - waiting_share_ns, uncovered_ns - split_ns]) AS own_ns,
        unnest(places) AS place,
        -- Where communication is most of E2E, its largest part must stay the first finding, and cover half of it.
        if(2 * uncovered_ns > e2e_ns, greatest(uncovered_ns // 2, rival_ns) + 1, 0) AS floor_ns
    FROM split
),

ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY device_id ORDER BY own_ns DESC, pool DESC) = 1 AS is_largest,
        max(own_ns) OVER (PARTITION BY device_id) < floor_ns AS is_merged
    FROM parts
)

SELECT
    device_id,
    pool,
    own_ns,
    waiting_ns,
    moving_ns,
    place,
    CASE WHEN NOT is_merged THEN own_ns WHEN is_largest THEN uncovered_ns ELSE 0 END AS size_ns,
    if(is_largest, floor_ns, 0) AS reserved_ns
FROM ranked
