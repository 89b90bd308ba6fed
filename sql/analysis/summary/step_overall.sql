-- One row per device and step: the sums of the ledger's rows of that step, its lead-in included.
-- version: 2
-- grain: device_id, step_id
-- inline: true
SELECT
    device_id,              -- NPU number on its host
    step_id,                -- its row in steps
    e2e_ns,                 -- computing_ns + uncovered_ns + free_ns
    computing_ns,           -- at least one kernel ran; NULL if the capture has none
    uncovered_ns,           -- communication with no kernel running
    free_ns,                -- neither computing nor communicating
    communication_ns,       -- at least one call was under way, covered or not
    fa_ns,                  -- summed time of attention kernels
    conv_ns,                -- summed time of convolutions
    matmul_ns,              -- summed time of matrix multiplications
    vector_ns,              -- summed time of the other kernels that leave the cube unit idle
    tensor_move_ns,         -- summed time of kernels that only copy a tensor
    other_cube_ns,          -- summed time of the other kernels that use the cube unit
    paged_attention_ns,     -- summed time of paged attention
    fused_comm_ns,          -- summed time of kernels that fuse a matmul with a collective
    wait_ns,                -- the part of uncovered_ns spent waiting for another rank: the ledger's peer_wait
    transmit_ns,            -- the part spent moving data: the ledger's transfer
    worst_wait_ns,          -- as vendor_wait_ns, on each group's plane that waits most
    sdma_ns,                -- summed time of copies on the streams that compute
    bubble_ns,              -- the part of wait_ns in the pipeline's point-to-point calls
    p2p_ns,                 -- summed time of point-to-point calls
    stage_ns,               -- from the first kernel or call to the last, less bubble_ns
    preparing_ns,           -- from the step's start on the host to its first kernel or call
    kernel_count,           -- kernels that compute
    fa_count,               -- kernels in fa_ns
    conv_count,             -- kernels in conv_ns
    matmul_count,           -- kernels in matmul_ns
    vector_count,           -- kernels in vector_ns
    tensor_move_count,      -- kernels in tensor_move_ns
    other_cube_count,       -- kernels in other_cube_ns
    paged_attention_count,  -- kernels in paged_attention_ns
    fused_comm_count,       -- kernels in fused_comm_ns
    class_basis,            -- what classed the kernels: operator (of the framework), op_type or task_type
    is_approximate,         -- without core types, some vector kernels count as other cube
    source,                 -- tasks, or step_table where only the framework's own totals exist
    lead_in_ns,             -- the part of free_ns before the capture's first task, which overall leaves out
    unsplit_ns,             -- uncovered_ns - wait_ns - transmit_ns: the capture cannot tell which of the two it is
    vendor_wait_ns          -- the vendor's Wait: on each group's plane that waits least, so it misses a late peer
FROM time_totals
WHERE step_id IS NOT NULL
