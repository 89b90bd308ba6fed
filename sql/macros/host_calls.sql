-- What the names of host calls say.

-- PyTorch's operators, its own and custom ones, have a namespace: aten::mm, npu::npu_rms_norm, c10d::allreduce_.
CREATE MACRO is_operator_name(name) AS regexp_full_match(name, '[\w.]+(::\w+)+') AND NOT starts_with(name, 'torch::autograd::');

CREATE MACRO is_backward_name(name) AS starts_with(name, 'autograd::engine::evaluate_function: ');

-- torch_npu records its own work as if it were an operator, without a namespace.
CREATE MACRO is_adapter_name(name) AS regexp_full_match(
    name,
    '(aclnn|aclrt|acl_|Hccl|contiguous_[dh]_|format_contiguous)\w*|empty_tensor|(record|wait|destroy|reset)_event'
);

-- The class in which the summary counts every kernel of an operator, its casts and layout changes too.
CREATE MACRO operator_family(name) AS CASE
    WHEN regexp_matches(
        lower(name), 'flash_attention|fusion_attention|flashattn|xformers_flash|efficient_attention|flash2attn'
    ) THEN 'fa'
    WHEN contains(lower(name), 'aten::conv') THEN 'conv'
    WHEN regexp_matches(lower(name), 'aten::(addmm|bmm|mm|matmul)') THEN 'matmul'
END;

-- The calls that run a whole graph.
CREATE MACRO is_graph_launch(name) AS
starts_with(name, 'aclmdlExecute') OR starts_with(name, 'aclmdlRIExecute') OR name = 'ModelExecute';

-- What a host thread is doing while in a call, if the call says. A range or a Python frame says nothing by being open.
CREATE MACRO call_activity(level, name) AS CASE
    WHEN level = 'gc' THEN 'gc'
    WHEN level = 'python' THEN CASE WHEN contains(name, 'torch/utils/data/dataloader.py') THEN 'dataloader' END
    WHEN level IN ('op', 'mstx') THEN CASE WHEN contains(lower(name), 'dataloader') THEN 'dataloader' END
    WHEN level = 'queue' THEN 'operator'
    WHEN regexp_matches(name, '^(aclop|op)Compile|^aclgrphBuild') THEN 'compile'
    WHEN regexp_matches(name, '^(acl|aclrt|Dev|Host)(Malloc|Free)|^aclrt(Map|Unmap)Mem') THEN 'allocation'
    WHEN regexp_matches(name, '^aclrtSynchronize|^(Stream|Device|Event)Synchronize') THEN 'synchronize'
    WHEN level IN ('acl', 'model') THEN 'operator'
END;

-- Where activities coincide, the time goes to the first of these.
CREATE MACRO activities() AS ['gc', 'dataloader', 'compile', 'allocation', 'synchronize', 'after_synchronize', 'operator'];
