-- One row per device, with what its records need: the clock, and how stream ids are packed.
-- version: 1
-- grain: device_id
SELECT
    d.*,
    row_number() OVER (ORDER BY d.device_id) AS position,
    d.anchor_ns - c.wall_offset_ns AS anchor_mono,
    (SELECT count(*) FROM src_raw_stream_spec) > 0 AS is_wide
FROM src_devices AS d
CROSS JOIN src_capture AS c
