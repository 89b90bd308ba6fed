-- One row per process of the trace, with what its metadata says of it.
-- version: 1
-- grain: pid
SELECT
    pid,
    min(CASE WHEN ph = 'M' AND name = 'process_name' THEN json_extract_string(args, '/name') END) AS process,
    min(
        CASE WHEN ph = 'M' AND name = 'process_labels' THEN device_number(json_extract_string(args, '/labels')) END
    ) AS labelled_device,
    -- msprof packs the host's process, a sort index and the device into one number.
    min(CASE WHEN ph = 'X' AND contains(args, '"Task Type":') THEN packed_device(pid) END) AS task_device
FROM src_trace
GROUP BY pid
