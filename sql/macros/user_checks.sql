-- Shortcuts for users' own checks. Ours take their words from wording.toml and their evidence from sql/checks/frame.

CREATE MACRO say(lang, english, chinese) AS CASE WHEN lang = 'zh' THEN chinese ELSE english END;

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
