-- The vendor's vocabularies of task types.

-- What a task is called when no operator describes it: its host type, unless that says nothing.
CREATE MACRO fallback_type(host_type, device_type) AS
CASE WHEN coalesce(host_type, 'UNKNOWN') IN ('FFTS_PLUS', 'UNKNOWN') THEN device_type ELSE host_type END;

-- Operator records of these types describe communication or bookkeeping, not a compute operator.
CREATE MACRO is_operator_kernel(name, core_type) AS
coalesce(core_type NOT IN ('WRITE_BACK', 'INVALID', 'HCCL_AI_CPU', 'COMMUNICATION', 'HCCL'), TRUE)
OR coalesce(core_type IN ('COMMUNICATION', 'HCCL') AND ends_with(name, 'AivKernel'), FALSE);

-- The launch says so or, without one that tells, the device's log. An FFTS+ task without a context only encloses others.
CREATE MACRO runs_on_ai_core(host_type, device_type, context_id) AS CASE
    WHEN coalesce(host_type, 'UNKNOWN') = 'UNKNOWN' OR (host_type = 'FFTS_PLUS' AND known_id(context_id) IS NOT NULL)
        THEN device_type IN ('AI_CORE', 'AI_VECTOR_CORE', 'AIC', 'AIV', 'AIV_SQE', 'MIX_AIC', 'MIX_AIV')
    ELSE host_type IN ('KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV')
END;

CREATE MACRO is_copy_task(task_type) AS task_type IN ('MEMCPY_ASYNC', 'SDMA_SQE', 'PCIE_DMA_SQE');

-- Kernels that drive a collective. Their time is communication, not computing.
CREATE MACRO is_comm_kernel(name) AS coalesce(ends_with(name, 'AicpuKernel') OR ends_with(name, 'AivKernel'), FALSE);

-- The vocabularies are open: the vendor stores a code that it has no name for as its number.
CREATE MACRO is_familiar_type(task_type) AS regexp_full_match(
    task_type,
    '(KERNEL|MIX|AI|EVENT|NOTIFY|MEM|MEMCPY|MODEL|STREAM|LABEL|PROFILING|PROFILER|REDUCE|RDMA|STARS|DEVICE|FFTS|'
    || 'CMO|DATADUMP|NPU|HCCL|CAPTURE|MAINTENANCE|WRITE|TASK|CCU|UB)(_[A-Z0-9_]+)?|[A-Z0-9_]+_SQE|'
    || 'AIC|AIV|SDMA|DSA|DVPP|FUSION|INVALID|COMMUNICATION|Notify (Wait|Record)|Write Value|[A-Za-z ]*Context'
);

-- Copies and events widen a device's span. Kernel launches count only through their operator records.
CREATE MACRO widens_span(host_type) AS coalesce(host_type, '') NOT IN (
    'KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV', 'FFTS_PLUS',
    'PROFILING_ENABLE', 'PROFILING_DISABLE'
);
