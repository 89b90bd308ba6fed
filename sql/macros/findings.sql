-- Words, figures and SQL text for findings.

CREATE MACRO as_time(ns) AS CASE
    WHEN ns >= 1e9 THEN printf('%.2f s', ns / 1e9)
    WHEN ns >= 1e6 THEN printf('%.1f ms', ns / 1e6)
    ELSE printf('%.1f µs', ns / 1e3)
END;

CREATE MACRO as_percent(fraction) AS printf('%.0f%%', CAST(100 * fraction AS DOUBLE));

-- The first three different names of a list that is ordered by weight.
CREATE MACRO first_names(names) AS list_slice(
    list_filter(list_slice(names, 1, 200), LAMBDA name, at_index: list_position(names, name) = at_index), 1, 3  -- noqa
);

CREATE MACRO as_names(names) AS array_to_string(names, ', ');

-- SQL for these values, to stand after IN. Control characters would not survive a terminal, so such text is spelled in hex.
CREATE MACRO sql_values(names) AS concat('(', array_to_string(list_transform(names, LAMBDA name: CASE
    WHEN regexp_matches(name, '[\x00-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]') THEN 'decode(unhex(''' || hex(name) || '''))'
    ELSE '''' || replace(name, '''', '''''') || ''''
END), ', '), ')');

-- SQL conditions that keep a query to one capture, or to one device.
CREATE MACRO capture_filter(capture_id) AS concat('capture_id = ''', replace(capture_id, '''', ''''''), '''');

CREATE MACRO device_filter(capture_id, device_id) AS capture_filter(capture_id) || ' AND device_id = ' || device_id;

-- The group of like kernels to which a row of `kernels` belongs.
CREATE MACRO kernel_group_id(kernel) AS (hash(
    text_hash(coalesce(kernel.op_type, kernel.name)), kernel.core_type, text_hash(kernel.input_shapes), kernel.input_data_types,
    kernel.input_formats, text_hash(kernel.output_shapes), kernel.block_num, kernel.bound_pipe
) >> 1)::BIGINT;

-- Evidence for idle time: the rows of the ledger that meet `condition`, summed by the columns in `shown`.
CREATE MACRO ledger_evidence(this_device, condition, shown) AS concat(
    'SELECT ', shown, ', count(*) AS stretches, max(duration_ns) AS longest_ns, sum(duration_ns) AS cost_ns FROM ledger WHERE ',
    this_device, ' AND ', condition, ' GROUP BY ALL ORDER BY cost_ns DESC'
);

-- Idle time that a graph would remove, by a row of the ledger; and the same as a condition for the eager decode steps.
CREATE MACRO is_launch_gap(kind, cause) AS kind = 'unexplained' OR (kind = 'host_wait' AND cause IN ('operator', 'unrecorded'));

CREATE MACRO eager_idle_condition(this_device) AS concat(
    '(kind = ''unexplained'' OR cause IN (''operator'', ''unrecorded'')) AND start_ns < (SELECT max(s.end_ns) FROM steps AS s WHERE ',
    this_device, ' AND s.step_id = ledger.step_id AND s.kind = ''decode'' AND replayed_share < ', threshold('eager_step_share'), ')'
);

CREATE MACRO unless_eager(this_device, has_eager) AS
if(has_eager, concat(' AND (', eager_idle_condition(this_device), ') IS NOT TRUE'), '');

-- Evidence for communication: the rows of the ledger that meet `condition`, by group and by the rank that came last.
CREATE MACRO ledger_call_evidence(this_device, condition) AS concat(
    'SELECT group_name, last_rank, count(DISTINCT op_uid) AS calls, arg_max(name, l.duration_ns) AS longest, ',
    'sum(l.duration_ns) AS cost_ns FROM ledger AS l LEFT JOIN comm_waits USING (capture_id, device_id, op_uid) WHERE ',
    this_device, ' AND ', condition, ' GROUP BY ALL ORDER BY cost_ns DESC'
);

-- A phrase of wording.toml in the language of the run; NULL if there is none.
CREATE MACRO phrase(wanted_topic, wanted_name) AS (
    SELECT max(known.text) FROM phrases AS known
    WHERE known.topic = wanted_topic AND known.name = wanted_name AND known.lang IN (SELECT run.lang FROM params AS run)
);

-- A template with each {name} replaced by that value of the JSON object `facts`. The name's ending gives the unit.
CREATE MACRO with_facts(template, facts) AS array_to_string(list_transform(string_split_regex(template, '[{}]'), LAMBDA part, at_index: CASE  -- noqa
    WHEN at_index % 2 = 1 THEN part
    WHEN ends_with(part, '_ns') THEN as_time(json_extract(facts, part)::DOUBLE)
    WHEN ends_with(part, '_share') THEN as_percent(json_extract(facts, part)::DOUBLE)
    ELSE json_extract_string(facts, part)
END), '');

-- The sentences of a topic of wording.toml that apply: the one named `always`, and each whose name is a fact that is
-- neither null nor false.
CREATE MACRO sentences(wanted_topic, facts) AS with_facts((
    SELECT trim(string_agg(known.text || if(known.lang = 'zh', '', ' '), '' ORDER BY known.position))
    FROM phrases AS known
    WHERE
        known.topic = wanted_topic AND known.lang IN (SELECT run.lang FROM params AS run) AND facts IS NOT NULL
        AND (known.name = 'always' OR json_extract(facts, known.name)::VARCHAR NOT IN ('null', 'false'))
), facts);
