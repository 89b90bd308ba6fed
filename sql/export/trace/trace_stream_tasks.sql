-- One row per task that is drawn on its stream. The sub-tasks of a collective run side by side there, and are
-- drawn by plane in the Communication layer instead, where the level names them.
-- version: 1
-- grain: task_uid
-- inline: true
SELECT t.*
FROM tasks AS t
ANTI JOIN trace_plane_subtasks USING (task_uid)
WHERE NOT t.is_wrapper
