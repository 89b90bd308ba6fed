-- One row per slice on the host: of CANN, whose names have a prefix such as AscendCL@, or of the framework.
-- version: 1
-- grain: call_uid
-- into: stored_calls
WITH host_slices AS (
    SELECT
        * EXCLUDE (args),
        from_json(
            CASE WHEN kind <> 'python' THEN args END,
            '{"level": "VARCHAR", "Mode": "VARCHAR", "id": "VARCHAR", "item_id": "VARCHAR", "connection_id": "BIGINT",
            "Sequence number": "BIGINT", "Input Dims": "VARCHAR"}'
        ) AS a
    FROM text_slices
    WHERE kind IN ('cann', 'op', 'queue', 'python', 'mstx', 'gc')
)

SELECT
    s.row_id AS call_uid,
    CASE WHEN s.kind = 'cann' THEN replace(lower(s.a['level']), 'hccl', 'communication') ELSE s.kind END AS level,
    CASE WHEN s.kind = 'cann' THEN substr(s.name, strpos(s.name, '@') + 1) ELSE s.name END AS name,
    s.tid AS thread_id,
    s.a['connection_id'] AS connection_id,
    s.start_ns,
    0 AS start_frac,
    s.duration,
    s.a['level'] AS stored_level,
    s.a['Mode'] AS struct_type,
    s.a['id'] AS api_id,
    s.a['item_id'] AS item_id,
    s.a['Sequence number'] AS sequence_number,
    one_line_list(s.a['Input Dims']) AS input_shapes,
    s.stack_id
FROM host_slices AS s
