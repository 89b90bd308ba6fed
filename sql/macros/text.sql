-- Reading the text export.

-- Decimal microseconds as whole ns, exactly; NULL for anything else, such as 1.7364E+15. A cast to DECIMAL is 20 times slower.
CREATE MACRO micros_as_ns(us) AS CASE
    WHEN regexp_full_match(us, '\s*[0-9]+(\.[0-9]*)?\s*') THEN try(
        CAST(split_part(us, '.', 1) AS BIGINT) * 1000
        + CAST(CAST('0.' || split_part(us, '.', 2) AS DOUBLE) * 1000 AS BIGINT)
    )
    WHEN regexp_full_match(us, '\s*-[0-9.]+\s*') THEN -1
END;

-- A length in ns. Rounding removes what the multiplication adds, and keeps the fraction that the file has.
CREATE MACRO micros_span(us) AS round(us * 1000, 6);

CREATE MACRO kib_as_bytes(kib) AS try_cast(kib * 1024 AS BIGINT);

CREATE MACRO is_blank_cell(cell) AS coalesce(cell = 'N/A' OR regexp_full_match(cell, '(?i)\s*(#?n/?a|nan|null|none|-+)?\s*'), TRUE);

CREATE MACRO is_total_word(cell) AS regexp_full_match(cell, '(?i)\s*((grand )?totals?|合计|总计):?\s*');

CREATE MACRO ungrouped(cell) AS if(regexp_full_match(cell, '\s*-?\d{1,3}(,\d{3})+(\.\d*)?%?\s*'), replace(cell, ',', ''), cell);

-- A number as a spreadsheet shows it: 1,234,567 or 65.8%.
CREATE MACRO typed_number(cell, percent_divisor) AS
try_cast(replace(ungrouped(cell), '%', '') AS DOUBLE) / if(contains(cell, '%'), percent_divisor, 1);

-- A time in microseconds with thousands separators, or with an exponent and all its digits, as whole ns.
CREATE MACRO typed_time(cell) AS CASE
    WHEN length(regexp_extract(cell, '\.(\d+)[eE]', 1)) >= try_cast(regexp_extract(cell, '[eE]\+?(\d+)', 1) AS BIGINT)
        THEN try(CAST(CAST(cell AS DECIMAL(30, 3)) * 1000 AS BIGINT))
    ELSE micros_as_ns(ungrouped(cell))
END;

-- 3, NPU:3 or NPU 3.
CREATE MACRO device_number(device) AS try_cast(regexp_extract(device, '^(?:NPU[: ])?([0-9]+)$', 1) AS BIGINT);

CREATE MACRO packed_device(pid) AS CASE WHEN try_cast(pid AS BIGINT) >= 1024 THEN try_cast(pid AS BIGINT) % 32 END;

CREATE MACRO is_kernel_type(task_type) AS starts_with(task_type, 'KERNEL_') OR task_type IN (
    'AI_CORE', 'AI_VECTOR_CORE', 'AI_CPU', 'AICPU', 'AIC', 'AIV', 'AIV_SQE', 'MIX_AIC', 'MIX_AIV', 'DSA_SQE', 'DSA', 'DVPP'
);

-- A JSON parser turns a numeric ts into a DOUBLE, so the time is cut from the event's text.
CREATE MACRO event_ts(event) AS regexp_extract(event, '"ts"\s*:\s*"?([^",}\s\\]*)', 1);

CREATE MACRO event_time(ts) AS coalesce(micros_as_ns(ts), CASE WHEN ts <> '' THEN typed_time(ts) END);

-- The stack is taken out of the arguments, which later stages copy. Its id is from MD5, because hash() can collide on
-- long texts that differ in few bytes.
CREATE MACRO event_fields(field, ts, ts_ns) AS {
    'ph': field[1], 'cat': field[2], 'name': field[3], 'pid': field[4], 'tid': field[5], 'id': field[6],
    'dur_us': try_cast(field[7] AS DOUBLE),
    'args': CASE WHEN field[9] IS NULL THEN field[8] ELSE json_merge_patch(field[8], '{"Call stack": null}') END,
    'stack': field[9], 'stack_id': CAST(md5_number_lower(field[9]) >> 1 AS BIGINT),
    'ts_ns': ts_ns, 'bad_ts': CASE WHEN ts_ns IS NULL AND NOT is_blank_cell(ts) THEN left(ts, 40) END
};

CREATE MACRO event_parts(event) AS
json_extract_string(event, ['/ph', '/cat', '/name', '/pid', '/tid', '/id', '/dur', '/args', '/args/Call stack']);

-- The exporter rounds a start and a length apart, so their sum can miss the end of its own Overlap Analysis slice by 2 ns.
CREATE MACRO stated_end(start_ns, duration, slice_end_ns) AS
CASE WHEN abs(slice_end_ns - start_ns - duration) <= 2 THEN greatest(slice_end_ns, start_ns) END;
