-- One row per device, step and part of the model, summed over its kernels.
-- version: 1
-- grain: device_id, step_id, pass_id, phase, microbatch, layer, block
-- scope: private
SELECT
    k.device_id,
    k.step_id,
    p.pass_id,
    p.phase,
    p.microbatch,
    p.layer,
    p.block,
    count(*) AS kernels,
    sum(k.duration_ns) AS kernel_ns,
    sum(if(k.is_communication, k.duration_ns, 0)) AS exchange_ns,
    min(k.start_ns) AS start_ns,
    max(k.end_ns) AS end_ns,
    sum(k.flops) AS flops,
    sum(if(is_cube_role(k.role) OR k.kernel_class = 'other_cube', k.duration_ns, 0)) AS cube_ns,
    sum(if(k.flops IS NULL, 0, k.duration_ns)) AS known_ns,
    sum(if(k.role IN ('grouped_matmul', 'fused_experts'), k.duration_ns, NULL)) AS expert_ns,
    arg_min(w.tokens, k.task_uid) AS tokens,
    max(w.requests) AS requests,
    bool_or(k.role IN ('paged_attention', 'decode_attention')) AS has_decode,
    bool_or(k.role = 'prefill_attention') AS has_prefill
FROM kernels AS k
INNER JOIN kernel_parts AS p USING (task_uid)
INNER JOIN kernel_runs USING (task_uid)
INNER JOIN operator_work AS w USING (operator_id)
WHERE NOT k.is_warmup
GROUP BY k.device_id, k.step_id, p.pass_id, p.phase, p.microbatch, p.layer, p.block
