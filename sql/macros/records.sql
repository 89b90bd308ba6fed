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

-- The same number for rows of rec_kernels with the same operator.
CREATE MACRO operator_id_of(k) AS CAST(hash(
    text_hash(k.name), text_hash(k.input_shapes), text_hash(k.output_shapes),
    k.op_type, k.core_type, k.host_type, k.op_state, k.hf32, k.block_num, k.mix_block_num,
    k.input_data_types, k.input_formats, k.output_data_types, k.output_formats
) >> 1 AS BIGINT);
