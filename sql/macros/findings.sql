-- Words, figures and SQL text for findings.

CREATE MACRO say(lang, english, chinese) AS CASE WHEN lang = 'zh' THEN chinese ELSE english END;

CREATE MACRO as_time(ns) AS CASE
    WHEN ns >= 1e9 THEN printf('%.2f s', ns / 1e9)
    WHEN ns >= 1e6 THEN printf('%.1f ms', ns / 1e6)
    ELSE printf('%.1f us', ns / 1e3)
END;

CREATE MACRO as_percent(fraction) AS printf('%.0f%%', CAST(100 * fraction AS DOUBLE));

-- The first three different names of a list that is ordered by weight.
CREATE MACRO first_names(names) AS list_slice(
    list_filter(list_slice(names, 1, 200), (name, at_index) -> list_position(names, name) = at_index), 1, 3
);

CREATE MACRO as_names(names) AS array_to_string(names, ', ');

-- SQL for these values, to stand after IN. Control characters would not survive a terminal, so such text is spelled in hex.
CREATE MACRO sql_values(names) AS concat('(', array_to_string(list_transform(names, name -> CASE
    WHEN regexp_matches(name, '[\x00-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]') THEN 'decode(unhex(''' || hex(name) || '''))'
    ELSE '''' || replace(name, '''', '''''') || ''''
END), ', '), ')');

-- What a check found on each device. `items` has a row per kernel group or communication call, with device_id, item (its
-- id), name, total_ns and cost_ns.
CREATE MACRO sum_claims(items) AS TABLE
SELECT
    device_id,
    count(*) AS item_count,
    sum(total_ns) AS total_ns,
    sum(cost_ns) AS cost_ns,
    first_names(list(name ORDER BY cost_ns DESC, total_ns DESC, name ASC)) AS names,
    list({ 'item': item, 'cost_ns': cost_ns }) AS claims
FROM query_table(items)
GROUP BY device_id;

-- Evidence for a check on kernels: those of the named operators, by shape, with the columns in `shown`.
CREATE MACRO kernel_evidence(this_device, operators, shown) AS concat(
    'SELECT coalesce(op_type, name) AS op, input_shapes, ', shown, ', count(*) AS runs, sum(duration_ns) AS ns FROM kernels WHERE ',
    this_device, ' AND op IN ', sql_values(operators), ' GROUP BY ALL ORDER BY ns DESC'
);

-- Evidence for a check on host calls: the longest of those with these names.
CREATE MACRO call_evidence(this_capture, names) AS concat(
    'SELECT name, thread_id, start_ns, duration_ns FROM api_calls WHERE ', this_capture, ' AND name IN ', sql_values(names),
    ' ORDER BY duration_ns DESC LIMIT 20'
);

-- Evidence for a check on communication: the calls with the largest `figure`.
CREATE MACRO comm_evidence(this_device, figure) AS concat(
    'SELECT name, step_id, size_bytes, duration_ns, peer_wait_ns, transit_ns FROM comm_ops WHERE ', this_device,
    ' AND NOT is_warmup ORDER BY ', figure, ' DESC LIMIT 20'
);

-- Evidence for a check on transfers: what the named calls moved, and how fast.
CREATE MACRO traffic_evidence(this_device, names) AS concat(
    'SELECT name, retry, transport, t.size_bytes, t.size_bytes / t.duration_ns AS gb_per_s FROM comm_ops',
    ' LEFT JOIN comm_traffic AS t USING (capture_id, device_id, op_uid) WHERE ', this_device, ' AND name IN ', sql_values(names)
);
