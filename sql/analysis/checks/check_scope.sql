-- One row per row of check_inputs, in the form that a user's check reads: the device's times, and in words what it lacks.
-- version: 1
-- grain: device_id
-- scope: private
SELECT
    i.device_id,
    p.lang,
    t.e2e_ns,
    t.computing_ns,
    t.uncovered_ns,
    t.communication_ns,
    t.kernel_count,
    capture_filter(i.capture_id) AS this_capture,
    device_filter(i.capture_id, i.device_id) AS this_device,
    phrase('needs', i.needs_kernels) AS needs_kernels,
    phrase('needs', i.needs_types) AS needs_types,
    phrase('needs', i.needs_pipes) AS needs_pipes,
    phrase('needs', i.needs_cann) AS needs_cann,
    phrase('needs', i.needs_operators) AS needs_operators,
    phrase('needs', i.needs_launches) AS needs_launches,
    phrase('needs', i.needs_transfers) AS needs_transfers
FROM check_inputs AS i
CROSS JOIN params AS p
LEFT JOIN overall AS t ON i.device_id = t.device_id
