-- One row per decode step that was mostly launched kernel by kernel.
-- version: 1
-- grain: capture_id, device_id, step_id
-- scope: private
-- inline: true
SELECT
    capture_id,
    device_id,
    step_id,
    end_ns AS work_end_ns
FROM steps
WHERE kind = 'decode' AND replayed_share < threshold('eager_step_share')
