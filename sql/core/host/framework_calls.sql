-- One row per row of call_roles, with its final role and its scopes.
-- version: 2
-- grain: call_uid
-- scope: private
-- inline: true
SELECT
    r.* EXCLUDE (role),
    s.* EXCLUDE (call_uid),
    coalesce(s.outer_uid <> r.call_uid, FALSE) AS is_inside_operator,
    -- A bare word, such as Conv2D, is a part of the operator around it, and otherwise a range.
    coalesce(r.role, if(is_inside_operator, 'part', 'range')) AS role
FROM call_roles AS r
INNER JOIN call_scopes AS s ON r.call_uid = s.call_uid
