-- One row per slice of the trace's Overlap Analysis process. A cut-off trace may have only a part of it, so it gives no rows.
-- version: 1
-- grain: none
SELECT
    d.device_id,
    s.name,
    s.start_ns,
    s.start_ns + whole_ns(s.duration) AS end_ns
FROM text_slices AS s
INNER JOIN text_process_devices AS d USING (pid)
WHERE
    s.kind = 'overlap'
    AND is_timed(s.start_ns, s.duration)
    AND NOT EXISTS (SELECT 1 FROM src_notes WHERE code = 'cut_off_trace')
