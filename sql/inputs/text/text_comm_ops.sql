-- One row per collective or point-to-point call.
-- version: 1
-- grain: op_uid
-- into: rec_comm_ops
-- inline: true
SELECT * EXCLUDE (pid, tid) FROM text_comm_calls
