-- One row per device: where its time went. Class times are sums, so with parallel streams they can exceed computing_ns.
-- version: 1
-- grain: device_id
-- inline: true
SELECT
    device_id,                                              -- NPU number on its host
    CAST(e2e_ns AS BIGINT) AS e2e_ns,                       -- computing_ns + uncovered_ns + free_ns: from the first task to the last
    CAST(computing_ns AS BIGINT) AS computing_ns,           -- at least one kernel ran; NULL if the capture has none
    CAST(uncovered_ns AS BIGINT) AS uncovered_ns,           -- communication with no kernel running
    CAST(free_ns AS BIGINT) AS free_ns,                     -- neither
    CAST(communication_ns AS BIGINT) AS communication_ns,   -- at least one call was under way, covered or not
    CAST(fa_ns AS BIGINT) AS fa_ns,                         -- summed time of attention kernels
    CAST(conv_ns AS BIGINT) AS conv_ns,                     -- summed time of convolutions
    CAST(matmul_ns AS BIGINT) AS matmul_ns,                 -- summed time of matrix multiplications
    CAST(vector_ns AS BIGINT) AS vector_ns,                 -- summed time of the other kernels that leave the cube unit idle
    CAST(tensor_move_ns AS BIGINT) AS tensor_move_ns,       -- summed time of kernels that only copy a tensor
    CAST(other_cube_ns AS BIGINT) AS other_cube_ns,         -- summed time of the other kernels that use the cube unit
    CAST(paged_attention_ns AS BIGINT) AS paged_attention_ns,  -- summed time of paged attention
    CAST(fused_comm_ns AS BIGINT) AS fused_comm_ns,         -- summed time of kernels that fuse a matmul with a collective
    CAST(wait_ns AS BIGINT) AS wait_ns,                     -- uncovered waiting, on each group's plane that waits least
    CAST(transmit_ns AS BIGINT) AS transmit_ns,             -- uncovered_ns - wait_ns; a late peer can hide in it
    CAST(worst_wait_ns AS BIGINT) AS worst_wait_ns,         -- uncovered waiting, on each group's plane that waits most
    CAST(sdma_ns AS BIGINT) AS sdma_ns,                     -- summed time of copies on the streams that compute
    CAST(kernel_count AS BIGINT) AS kernel_count,           -- kernels that compute
    CAST(fa_count AS BIGINT) AS fa_count,                   -- kernels in fa_ns
    CAST(conv_count AS BIGINT) AS conv_count,               -- kernels in conv_ns
    CAST(matmul_count AS BIGINT) AS matmul_count,           -- kernels in matmul_ns
    CAST(vector_count AS BIGINT) AS vector_count,           -- kernels in vector_ns
    CAST(tensor_move_count AS BIGINT) AS tensor_move_count,  -- kernels in tensor_move_ns
    CAST(other_cube_count AS BIGINT) AS other_cube_count,   -- kernels in other_cube_ns
    CAST(paged_attention_count AS BIGINT) AS paged_attention_count,  -- kernels in paged_attention_ns
    CAST(fused_comm_count AS BIGINT) AS fused_comm_count,   -- kernels in fused_comm_ns
    class_basis,                                            -- what classed the kernels: operator (of the framework), op_type or task_type
    is_approximate,                                         -- without core types, some vector kernels count as other cube
    source                                                  -- tasks, or step_table where only the framework's own totals exist
FROM time_totals
WHERE step_id IS NULL
