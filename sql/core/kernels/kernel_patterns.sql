-- One row per pattern that tells a kernel's role from its type. Add your own in a stage with `into: kernel_patterns`.
-- version: 1
-- grain: none
-- scope: private
-- Fused types contain several words, so the order matters: AllGatherMatmul is no plain matmul, RotaryEmbedding no embedding.
WITH roles (priority, role, patterns) AS (
    VALUES
    (1, 'routing', ['%dispatchlayout%']),
    (2, 'fused_experts', ['%dispatch%combine%', '%fuseddeepmoe%']),
    (
        3, 'fused_matmul',
        [
            '%allgather%matmul%', '%alltoall%matmul%',
            '%matmul%allreduce%', '%matmul%reducescatter%', '%matmul%alltoall%'
        ]
    ),
    (
        4, 'exchange',
        [
            '%moe%dispatch%', '%moe%combine%', 'dispatch%', 'notifydispatch%', 'combinenormal%',
            '%lowlatency%dispatch%', '%lowlatency%combine%', 'distributebarrier%'
        ]
    ),
    (
        5, 'attention_helper',
        [
            '%attentionupdate%', '%attn%metadata%', 'mlaprolog%', 'mlapreprocess%', 'kvrmsnormrope%',
            '%lightningindexer%', 'compressor%', '%causalconv1d%', 'chunkfwdo%'
        ]
    ),
    (6, 'paged_attention', ['%pagedattention%']),
    (7, 'decode_attention', ['increflashattention%', 'mlakernel%']),
    (8, 'prefill_attention', ['promptflashattention%', 'unpadflashattention%', '%mlaprefill%']),
    (9, 'inference_attention', ['%inferattention%', '%sparse%attention%', '%sparse%attn%']),
    (10, 'attention', ['%attention%', '%flashattn%']),
    (11, 'linear_attention', ['%deltarule%']),
    (12, 'rotary', ['%rotary%', '%rope', '%ropev_', '%ropegrad%', '%ropekernel%', 'ropewith%']),
    (13, 'kv_cache', ['%cache%']),
    (14, 'grouped_matmul', ['%groupedmatmul%']),
    (15, 'routing', ['moe%']),
    (16, 'matmul', ['%matmul%', 'gemm%']),
    (17, 'conv', ['conv_d%', 'convolution%', 'depthwiseconv%', 'deconvolution%']),
    (18, 'norm', ['%rmsnorm%', '%layernorm%']),
    (19, 'activation', ['%swiglu%', '%gelu%']),
    (20, 'embedding', ['embedding%']),
    (21, 'loss', ['%loss%', '%crossentropy%']),
    (
        22, 'optimizer',
        [
            'apply%adam%', 'adam%', '%adamw%', '%fusedadam%', 'applymomentum%', 'sgd%',
            'foreachaddlist%', 'foreachaddc%', 'foreachlerp%'
        ]
    ),
    (23, 'sampling', ['%topktopp%', 'argmaxv_', '%sample%triton%', 'rejection%sample%', 'multinomial%']),
    (24, 'layout', ['transdata%']),
    (25, 'ones', ['oneslike%', 'fill', 'fillv_', 'filld']),
    (26, 'zeros', ['zeroslike%']),
    (27, 'indexing', ['gather%', 'index%', 'inplaceindex%', '%scatter%', '%slice%', 'asstrided%', 'viewcopy%'])
)

SELECT
    unnest(patterns) AS pattern,            -- for LIKE, on the type in lower case and without underscores
    role,                                   -- what such a kernel is
    CAST(priority AS BIGINT) AS priority    -- the lowest match wins, and NULL comes before all
FROM roles
