-- One row per host call or range, of CANN or of the framework. rec_calls adds the text of its stack.
-- version: 1
-- grain: call_uid
SELECT
    NULL::BIGINT AS call_uid,
    -- CANN: acl, model, node, runtime, communication. Framework: op, queue, python, mstx, gc.
    NULL::VARCHAR AS level,
    NULL::VARCHAR AS name,           -- without the prefix that the vendor's timeline adds
    NULL::BIGINT AS thread_id,
    NULL::BIGINT AS connection_id,   -- CANN's, which tasks carry too; a framework call has none
    NULL::BIGINT AS start_ns,
    NULL::DOUBLE AS start_frac,
    NULL::DOUBLE AS duration,
    NULL::VARCHAR AS stored_level,   -- this and the next four: as CANN stores them
    NULL::VARCHAR AS struct_type,
    NULL::VARCHAR AS api_id,
    NULL::VARCHAR AS item_id,
    NULL::BOOLEAN AS is_event_pair,
    NULL::VARCHAR AS input_shapes,   -- this and the rest: of a framework operator
    NULL::BIGINT AS sequence_number, -- shared by a forward operator and its autograd node; -1 if none
    NULL::BIGINT AS stack_id         -- its row in rec_stacks
WHERE FALSE
