-- Events of the vendor's timeline, as JSON text.

-- Each layer of each device is a process. Layers of the host have no device.
CREATE MACRO layer_pid(process_pid, sort_index, device) AS
(coalesce(process_pid, 0) * 1024) | (sort_index * 32) | coalesce(device, 31);

-- The vendor holds the bounds of a cut as doubles of microseconds on its own clock, and those are 250 ns apart.
CREATE MACRO as_double_us(ns, skew_ns) AS (ns + skew_ns + 125) // 250 * 250 - skew_ns;

CREATE MACRO metadata_event(kind, pid, tid, args) AS
CAST(json_object('name', kind, 'pid', pid, 'tid', tid, 'args', args, 'ph', 'M') AS VARCHAR);

-- This and the next are lists, to be unnested.
CREATE MACRO process_events(process_pid, sort_index, device, title) AS [
    metadata_event('process_name', layer_pid(process_pid, sort_index, device), 0, json_object('name', title)),
    metadata_event(
        'process_labels', layer_pid(process_pid, sort_index, device), 0,
        json_object('labels', coalesce('NPU ' || device, 'CPU'))
    ),
    metadata_event(
        'process_sort_index', layer_pid(process_pid, sort_index, device), 0, json_object('sort_index', sort_index)
    )
];

CREATE MACRO thread_events(pid, tid, title, sort_index) AS [
    metadata_event('thread_name', pid, tid, json_object('name', title)),
    metadata_event('thread_sort_index', pid, tid, json_object('sort_index', sort_index))
];

-- `length_ns` keeps its fraction; `args` is JSON.
CREATE MACRO slice_event(title, pid, tid, at_ns, length_ns, args) AS CAST(
    json_object(
        'name', title, 'pid', pid, 'tid', tid, 'ts', wall_text(at_ns), 'dur', length_ns / 1000, 'args', args, 'ph', 'X'
    ) AS VARCHAR
);

CREATE MACRO flow_start_event(flow_id, pid, tid, at_ns) AS CAST(
    json_object(
        'name', 'HostToDevice' || flow_id, 'ph', 's', 'cat', 'HostToDevice', 'id', CAST(flow_id AS VARCHAR),
        'pid', pid, 'tid', tid, 'ts', wall_text(at_ns)
    ) AS VARCHAR
);

CREATE MACRO flow_end_event(flow_id, pid, tid, at_ns) AS CAST(
    json_object(
        'name', 'HostToDevice' || flow_id, 'ph', 'f', 'id', CAST(flow_id AS VARCHAR), 'ts', wall_text(at_ns),
        'cat', 'HostToDevice', 'pid', pid, 'tid', tid, 'bp', 'e'
    ) AS VARCHAR
);

CREATE MACRO connection_flow_id(connection, context) AS CAST(connection AS HUGEINT) * 4294967296 + context;

CREATE MACRO comm_flow_id(connection) AS connection_flow_id(connection, -1);

CREATE MACRO step_event(title, category, pid, tid, at_ns, length_us, args) AS CAST(
    json_object(
        'name', title, 'pid', pid, 'tid', tid, 'ts', wall_text(at_ns), 'dur', length_us, 'args', args,
        'cat', category, 'ph', 'X'
    ) AS VARCHAR
);

-- One end of the arrow from an iteration's end to the next forward pass.
CREATE MACRO data_wait_event(number, phase, process_pid, pid, tid, at_ns, args) AS CAST(
    json_object(
        'name', 'Data_aug Bound ' || number, 'cat', 'Data_aug Bound', 'ph', phase, 'ts', wall_text(at_ns),
        'pid', pid, 'tid', tid, 'id', 'Data_aug Bound ' || process_pid || '_' || tid, 'args', args
    ) AS VARCHAR
);
