-- One row per framework call that launched work, with the code that it came from.
-- version: 1
-- grain: call_uid
-- scope: private
WITH sources AS (
    SELECT
        s.call_uid,
        -- An extension can launch without any operator around it.
        coalesce(s.operator_uid, CASE WHEN c.role <> 'range' THEN s.call_uid END) AS operator_uid,
        s.outer_uid,
        -- The backward pass runs no Python of its own; it is put down to the forward operator.
        coalesce(s.module_uid, f.module_uid) AS module_uid,
        coalesce(s.stack_uid, f.stack_uid) AS stack_uid,
        s.backward_uid IS NOT NULL AS is_backward
    FROM call_scopes AS s
    INNER JOIN framework_calls AS c ON s.call_uid = c.call_uid
    LEFT JOIN backward_nodes AS b ON s.backward_uid = b.call_uid
    LEFT JOIN call_scopes AS f ON b.forward_uid = f.call_uid
)

SELECT
    s.call_uid,
    s.operator_uid,
    i.name AS operator,
    coalesce(o.name, i.name) AS outer_operator,
    m.module,
    k.call_stack,
    s.is_backward
FROM sources AS s
LEFT JOIN framework_calls AS i ON s.operator_uid = i.call_uid
LEFT JOIN framework_calls AS o ON s.outer_uid = o.call_uid
LEFT JOIN (
    SELECT
        call_uid,
        substr(name, length('nn.Module: ') + 1) AS module
    FROM host_calls
    WHERE level = 'python' AND starts_with(name, 'nn.Module: ')
) AS m ON s.module_uid = m.call_uid
LEFT JOIN (
    SELECT
        c.call_uid,
        c.call_stack
    FROM host_calls AS c
    SEMI JOIN sources AS u ON c.call_uid = u.stack_uid
) AS k ON s.stack_uid = k.call_uid
