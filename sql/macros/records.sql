-- How the core cleans the times of a record.

-- `records` has device_id, which is NULL for the host, and start_ns. Warm-up is what started before collection began.
CREATE MACRO with_warmup(records) AS TABLE
SELECT
    r.*,
    coalesce(r.start_ns < b.begin_ns, FALSE) AS is_warmup
FROM query_table(records) AS r
LEFT JOIN (
    SELECT device_id, begin_ns FROM rec_devices
    UNION ALL
    SELECT NULL AS device_id, begin_ns FROM src_capture
) AS b ON r.device_id IS NOT DISTINCT FROM b.device_id;

-- The `records` that have a usable start_ns and duration, with is_warmup and their times in whole nanoseconds.
CREATE MACRO timed(records) AS TABLE
SELECT
    *,
    whole_ns(duration) AS duration_ns,
    start_ns + whole_ns(duration) AS end_ns
FROM with_warmup(records)
WHERE is_timed(start_ns, duration);

-- hash() alone often gives one value to texts that differ only in every eighth byte, as shapes can. So the text is
-- hashed a second time, shifted by four bytes.
CREATE MACRO text_hash(words) AS hash(words, '....' || words);

-- `records` has the columns of rec_kernels. Rows with the same operator get the same operator_id.
CREATE MACRO with_operator_ids(records) AS TABLE
SELECT
    *,
    CAST(hash(
        text_hash(name), text_hash(input_shapes), text_hash(output_shapes),
        op_type, core_type, host_type, op_state, hf32, block_num, mix_block_num,
        input_data_types, input_formats, output_data_types, output_formats
    ) >> 1 AS BIGINT) AS operator_id
FROM query_table(records);
