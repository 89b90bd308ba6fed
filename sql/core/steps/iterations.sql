-- One row per device and iteration of a model.
-- version: 1
-- grain: device_id, position
SELECT
    i.device_id,                                                  -- NPU number on its host
    i.model_id,                                                   -- the graph; 4294967295 is the work launched op by op
    i.index_id,                                                   -- number within its model, which --iteration-id takes
    i.iter_id,                                                    -- number over all models, in the order of their ends
    CASE WHEN i.end_ns <= s.end_ns THEN s.step_id END AS step_id, -- the step in which it ends; NULL between steps
    i.start_ns,                                                   -- ns since the epoch
    i.end_ns,                                                     -- ns since the epoch
    i.end_ns - i.start_ns AS duration_ns,                         -- end_ns - start_ns
    i.start_tick,                                                 -- the start on the device's counter
    i.end_tick,                                                   -- the end on the device's counter
    i.position                                                    -- stored order, on which the step lookup depends
FROM rec_iterations AS i
ASOF LEFT JOIN step_spans AS s ON i.device_id = s.device_id AND i.end_ns > s.start_ns
