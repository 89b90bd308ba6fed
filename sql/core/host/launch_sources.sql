-- One row per framework call that launched work, with the code that it came from.
-- version: 2
-- grain: call_uid
-- scope: private
-- Autograd's number is on the evaluation of a node, or on the call just inside it whose name follows the colon.
WITH numbered_calls AS (
    SELECT
        c.*,
        if(ends_with(e.name, c.name), e.call_uid, NULL) AS evaluation_uid
    FROM framework_calls AS c
    LEFT JOIN call_roles AS e ON c.backward_uid = e.call_uid
    WHERE c.sequence_number IS NOT NULL
),

-- Operators repeat a number until one of them makes a node: the last to start.
forward_calls AS (
    SELECT
        sequence_number,
        start_ns,
        max(call_uid) AS call_uid
    FROM numbered_calls
    WHERE evaluation_uid IS NULL
    GROUP BY sequence_number, start_ns
),

backward_nodes AS (
    SELECT
        b.evaluation_uid AS call_uid,
        max(f.call_uid) AS forward_uid
    FROM (SELECT * FROM numbered_calls WHERE evaluation_uid IS NOT NULL) AS b
    ASOF INNER JOIN forward_calls AS f ON b.sequence_number = f.sequence_number AND b.start_ns > f.start_ns
    GROUP BY b.evaluation_uid
),

sources AS (
    SELECT
        c.call_uid,
        -- An extension can launch without any operator around it.
        coalesce(c.operator_uid, CASE WHEN c.role <> 'range' THEN c.call_uid END) AS operator_uid,
        c.outer_uid,
        c.family_uid,
        -- The backward pass runs no Python of its own, so it takes the module and stack of its forward operator.
        coalesce(c.module_uid, f.module_uid) AS module_uid,
        coalesce(c.stack_uid, f.stack_uid) AS stack_uid,
        c.backward_uid IS NOT NULL AS is_backward
    FROM framework_calls AS c
    SEMI JOIN rec_links AS l ON c.call_uid = l.call_uid
    LEFT JOIN backward_nodes AS b ON c.backward_uid = b.call_uid
    LEFT JOIN call_scopes AS f ON b.forward_uid = f.call_uid
)

SELECT
    s.call_uid,
    s.operator_uid,
    i.name AS operator,
    coalesce(o.name, i.name) AS outer_operator,
    substr(m.name, length('nn.Module: ') + 1) AS module,
    k.stack_id,
    f.family,
    s.is_backward
FROM sources AS s
LEFT JOIN call_roles AS i ON s.operator_uid = i.call_uid
LEFT JOIN call_roles AS o ON s.outer_uid = o.call_uid
LEFT JOIN call_roles AS k ON s.stack_uid = k.call_uid
LEFT JOIN call_roles AS f ON s.family_uid = f.call_uid
LEFT JOIN (SELECT * FROM host_calls WHERE level = 'python') AS m ON s.module_uid = m.call_uid
