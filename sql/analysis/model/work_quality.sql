-- The kernels that figures from shapes leave out, and those whose figures cannot be right.
-- version: 1
-- grain: device_id, code
-- into: quality_notes
WITH counted AS (
    SELECT
        device_id,
        -- An operator on scalars has types but no shapes, and MemSet works on no tensor.
        count_if(coalesce(input_shapes, input_data_types, output_data_types) IS NULL AND op_type IS DISTINCT FROM 'MemSet')
            AS shapeless,
        count_if(input_shapes IS NOT NULL) AS shaped,
        count_if(peak_share > 1) AS too_fast
    FROM kernels
    WHERE NOT is_warmup AND NOT is_communication
    GROUP BY device_id
)

SELECT
    device_id,
    'kernels_without_shapes' AS code,
    'info' AS severity,
    CAST(shapeless AS BIGINT) AS count,
    'Kernels have no shapes, as Triton and custom kernels do not. FLOPs, bytes and the checks on shapes leave them out.' AS message
FROM counted
WHERE shapeless > 0 AND shaped > 0
UNION ALL
SELECT
    device_id,
    'above_peak' AS code,
    'warning' AS severity,
    CAST(too_fast AS BIGINT) AS count,
    'Kernels seem faster than the chip''s peak, so MFU is too high. If the peak is wrong, give it with --set peak_tflops.' AS message
FROM counted
WHERE too_fast > 0
