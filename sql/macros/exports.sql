-- How the database and text exports spell things.

CREATE MACRO elapsed(start_ns, end_ns) AS CAST(try(end_ns - start_ns) AS DOUBLE);

-- The upper half of a global thread id is the process.
CREATE MACRO thread_of(global_tid) AS global_tid & 4294967295;

CREATE MACRO framework_level(api_type) AS CASE api_type WHEN 50002 THEN 'queue' WHEN 50003 THEN 'python' ELSE 'op' END;

CREATE MACRO op_state_code(state) AS CASE lower(state) WHEN 'dynamic' THEN '1' WHEN 'static' THEN '0' ELSE state END;

-- The framework puts a line break after each semicolon of a list.
CREATE MACRO one_line_list(items) AS replace(replace(items, chr(13), ''), chr(10), '');

-- A step is 50, step50 or ProfilerStep#50; NULL for the bare "step" of a run that marks none.
CREATE MACRO step_number(step) AS try_cast(regexp_extract(step, '[0-9]+') AS BIGINT);

-- An export has one type per task. Whether it is a type of the device's log, rather than of the host's launch.
CREATE MACRO is_device_type(task_type) AS
regexp_full_match(task_type, 'AI_(CORE|VECTOR_CORE|CPU)|(MIX_)?AI[CV]|AICPU|SDMA|DSA|.*_SQE|.* .*|[0-9]+');

-- The framework counts only visible devices, so its NPU:0 may be device 5. In a capture of one device, its number is ignored.
CREATE MACRO own_device(stated_id, default_id, is_alone) AS
CASE WHEN is_alone THEN default_id ELSE coalesce(stated_id, default_id) END;

-- Two CANN modules have the names of series that are read elsewhere: the whole process, and the graph engine's allocator.
CREATE MACRO module_component(name) AS CASE WHEN name IN ('APP', 'GE') THEN name || '_MODULE' ELSE name END;

-- The number by which the reports know a group: two polynomial hashes of its string, side by side.
CREATE MACRO string_hash32(word, factor) AS list_reduce(  -- noqa
    list_transform(string_split(word, ''), LAMBDA c: CAST(unicode(c) AS BIGINT)), LAMBDA a, c: (a * factor + c) % 4294967296
);

-- An export gives a group's string or, where it did not know that, the hash.
CREATE MACRO stated_group_hash(word) AS CASE
    WHEN regexp_full_match(word, '[0-9]+') THEN word
    WHEN word NOT IN ('', 'N/A')
        THEN CAST(CAST(string_hash32(word, 29) AS HUGEINT) * 4294967296 + string_hash32(word, 131) AS VARCHAR)
END;

-- The reports count in ms and in MB of 10^6 bytes, the step table in us.
CREATE MACRO millionths(amount) AS try_cast(amount * 1e6 AS BIGINT);

CREATE MACRO thousandths(amount) AS try_cast(amount * 1e3 AS BIGINT);

-- A report's instant is a DOUBLE of us, good to 250 ns. Multiplying the DOUBLE by 1000 would add another 128 ns of error.
CREATE MACRO report_instant(us) AS
CASE WHEN us BETWEEN 1 AND 9e15 THEN CAST(floor(us) AS BIGINT) * 1000 + thousandths(us - floor(us)) END;

-- hcom_allReduce__865_0_1 is a call of the type hcom_allReduce_ in a group whose hash ends in 865.
CREATE MACRO comm_type_in(name) AS regexp_replace(name, '_[0-9]+_[0-9]+_[0-9]+$', '');

CREATE MACRO hash_digits_in(name) AS nullif(regexp_extract(name, '_([0-9]{1,3})_[0-9]+_[0-9]+$', 1), '');
