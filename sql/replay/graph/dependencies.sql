-- One row per edge of the graph as it was recorded: `target` cannot happen before `source`. Each rule adds its edges.
-- version: 1
-- grain: none
-- scope: private
SELECT
    NULL::VARCHAR AS kind,       -- the rule that made it
    NULL::BIGINT AS member,      -- the device on whose clock its instants are
    NULL::BIGINT AS step_id,
    NULL::BIGINT AS source,
    NULL::BIGINT AS target,
    NULL::BIGINT AS source_ns,
    NULL::BIGINT AS target_ns,
    NULL::VARCHAR AS work,       -- what a change can scale: kernel, transfer, absent, host, blocking or queued
    NULL::VARCHAR AS cause,      -- of host work: the activity. Of a task: its role. Of a transfer: unsplit, if it may hold a wait
    NULL::BIGINT AS uid,         -- the task or the call; of host work, the kernel whose launch it leads up to
    NULL::BIGINT AS slack_ns     -- if the rule knows it; else the edges into a node compete, see replay_edges
WHERE FALSE
