-- One row per task that an RDMA burst takes up.
-- version: 1
-- grain: device_id, position
-- scope: private
WITH names AS (
    SELECT op_uid AS call_id, name FROM rec_comm_ops
    UNION ALL
    SELECT expansion_id AS call_id, name FROM rec_comm_expansions
),

sending AS (
    SELECT
        call_id,
        is_p2p_name(name) AS is_p2p
    FROM names
    WHERE call_id IN (SELECT p.call_id FROM comm_task_runs AS p WHERE p.rdma_type = 'RDMA_SEND_PAYLOAD')
),

sequences AS (
    SELECT
        t.device_id,
        call_id,
        t.plane_id,
        t.position,
        s.is_p2p,
        t.rdma_type = 'RDMA_SEND_PAYLOAD' AS is_payload,
        t.start_ns,
        t.start_frac,
        t.duration,
        t.size_bytes
    FROM comm_task_runs AS t
    INNER JOIN sending AS s USING (call_id)
)

SELECT * FROM rdma_bursts(sequences)
