-- One row per wrap or destruction of a stream, on the devices whose driver numbers batches.
-- version: 1
-- grain: device_id, stream_id, flip_count
SELECT * FROM numbered_flips(src_device_flip)
WHERE device_id IN (SELECT d.device_id FROM src_devices AS d WHERE d.has_batches)
