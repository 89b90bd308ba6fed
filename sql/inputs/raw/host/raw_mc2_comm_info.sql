-- One row per row that Mc2CommInfo would have.
-- version: 1
-- grain: row_id
-- into: src_mc2_comm_info
SELECT
    row_id,
    rank_size,
    aicpu_kfc_stream_id,
    group_name,
    array_to_string(stream_ids, ',') AS comm_stream_ids
FROM src_raw_groups
