"""What a kernel is, and what its shapes tell."""

import pytest

ROLES = {
    "exchange": "MoeDistributeDispatchV2 MoeLowLatencyCombineV2 CamMoeDispatchNormal NotifyDispatch DispatchNormalA2",
    "fused_experts": "DispatchFFNCombine DispatchGmmCombineDecode FusedDeepMoe",
    "fused_matmul": "AllGatherMatmul MatmulAllReduceAddRmsNorm AlltoAllvGroupedMatMul BatchMatMulReduceScatterAlltoAll",
    "attention": "FlashAttentionScoreGrad LaserAttention",
    "inference_attention": "FusedInferAttentionScore KvQuantSparseFlashAttention SparseAttnSharedkv",
    "prefill_attention": "PromptFlashAttention RINGMLAPrefillBF16Kernel UnpadFlashAttentionBF16NdKernel",
    "decode_attention": "IncreFlashAttention MLAKernel",
    "attention_helper": "RingAttentionUpdate MlaPrologV3 mla_preprocess_0_mix_aic KvRmsNormRopeCache CausalConv1d",
    "kv_cache": "ScatterPaKvCache ReshapeAndCacheNdKernel",
    "routing": "MoeGatingTopK MoeTokenUnpermute DispatchLayout",
    "grouped_matmul": "GroupedMatmulSwigluQuant MoeGroupedMatmul",
    "matmul": "MatMulV3 batch_matmul_transpose_0 WeightQuantBatchMatmulV2",
    "rotary": "RotaryPositionEmbeddingGrad InterleaveRope RopeWithSinCosCache _triton_rope",
    "conv": "Conv2D Conv2DBackpropFilter",
    "norm": "AddRmsNormBias LayerNormV3",
    "optimizer": "ApplyAdamWV2 ForeachAddList",
    None: "LpNormV2 CombinedNonMaxSuppression ArgMaxWithValue ForeachCopy HadamardQuant",
}


def operators(*rows):
    return [{"operator_id": number} | row for number, row in enumerate(rows)]


def test_roles_follow_from_types(run_stage):
    expected = [(role, op_type) for role, types in ROLES.items() for op_type in types.split()]
    found = run_stage(
        "operator_roles", "role", "operator_id", operators=operators(*({"op_type": t} for _, t in expected))
    )
    assert [(role, op_type) for (role,), (_, op_type) in zip(found, expected, strict=True)] == expected


def test_without_a_type_the_end_of_the_name_tells(run_stage):
    names = ("aclnnMm_MatMulCommon_MatMulV2", "aclnnMatmul_TransData_TransData", "Default/attention/MatMul-op12")
    given = operators(*({"name": name} for name in (*names, "aclnnEmbedding_GatherV2AiCore_GatherV2")))
    found = run_stage("operator_roles", "role", "operator_id", operators=given)
    assert found == [("matmul",), ("layout",), ("matmul",), ("embedding",)]


@pytest.mark.slow
def test_a_users_pattern_comes_first(made, cli, tmp_path):
    header = "-- Our own kernels.\n-- version: 1\n-- grain: none\n-- into: kernel_patterns\n"
    (tmp_path / "our_patterns.sql").write_text(f"{header}SELECT 'gelu%' AS pattern, 'layout' AS role")
    query = "SELECT DISTINCT role FROM kernels WHERE op_type = 'Gelu'"
    assert cli("inspect", made(), "kernels", query, "--stages", tmp_path, "--format", "csv").stdout == "role\nlayout\n"


def kernel(op_type, inputs, outputs, data_type="DT_BF16", layout="ND"):
    sides = {"input": inputs, "output": outputs}
    described = {"op_type": op_type}
    for side, shapes in sides.items():
        slots = shapes.count(";") + 1 if shapes else 0
        described |= {f"{side}_shapes": shapes, f"{side}_data_types": ";".join([data_type] * slots) or None}
        described[f"{side}_formats"] = ";".join([layout] * slots) or None
    return described


def attention(query, key, mask="", statistics="2,4,64,8"):
    return kernel("FlashAttentionScore", f"{query};{key};{key};;;;{mask}", f"{statistics};{statistics};;{query}")


FULL = 4 * 2 * 4 * 64 * 96 * 32
GRADIENT = "64,2,128;96,2,64;96,2,64;64,2,128;2048,2048;2,4,64,8"
FLOPS = [
    (attention("2,4,64,32", "2,2,96,32"), FULL),
    (attention("2,64,4,32", "2,96,2,32"), FULL),
    (attention("2,64,128", "2,96,64"), FULL),
    (attention("64,2,128", "96,2,64", mask="2048,2048"), FULL // 2),
    (kernel("FlashAttentionScoreGrad", GRADIENT, "64,2,128"), FULL),
    (attention("128,4,32", "128,2,32", statistics="128,4,8"), None),
    (kernel("FusedInferAttentionScore", "16,4,32;900,128,64;900,128,64", "16,4,32"), None),
    (kernel("TransposeBatchMatMul", "8,32,128;32,128,512", "8,32,512"), 2 * 32 * 8 * 128 * 512),
    (kernel("TransposeBatchMatMul", "32,8,128;32,128,512", "8,32,512"), 2 * 32 * 8 * 128 * 512),
    (kernel("AlltoAllvGroupedMatMul", "32,100;100,7", "32,7"), None),
    (kernel("Conv2D", "2,3,9,9;5,3,3,3", "2,5,7,7", layout="NCHW"), 2 * 2 * 49 * 135),
    (kernel("Conv2DBackpropInput", "4;5,3,3,3;2,7,7,5", "2,9,9,3", layout="NHWC"), 2 * 2 * 49 * 135),
    (kernel("Conv2DBackpropFilter", "2,3,9,9;4;2,5,7,7", "5,3,3,3", layout="NCHW"), 2 * 2 * 49 * 135),
]
BYTES = [
    (kernel("Add", "10,4;", "10,4", "FLOAT"), 320),
    (kernel("LpNormV2", "10,4", None), 80),
    (kernel("Cast", "10,4", "10,4", "INT4"), 40),
    (kernel("ZerosLike", "10,4", "10,4"), 80),
    (kernel("ApplyAdamWV2", "10;10;10;10;1", None, "FLOAT"), 164 + 120),
    (kernel("GatherV2", "1000,4;2", "2,4"), None),
    (kernel("GroupedMatmul", "32,100;8,100,7", "32,7"), None),
    (kernel("Add", "-1,4;4", "-1,4"), None),
    (kernel("Add", "4;4", "4", "UNDEFINED"), None),
    (kernel("my_triton", None, None), None),
]


@pytest.mark.parametrize(("column", "cases"), [("flops", FLOPS), ("bytes_moved", BYTES)])
def test_work_follows_from_shapes(run_stage, column, cases):
    found = run_stage("operator_work", column, "operator_id", operators=operators(*(given for given, _ in cases)))
    assert found == [(expected,) for _, expected in cases]


def test_a_sliding_window_gets_no_flops_that_its_counters_deny(run_stage):
    runs = [{"task_uid": uid, "operator_id": 0} for uid in (0, 1)]
    pipes = [{"task_uid": uid, "mac_cycles": FULL / 8192 - uid} for uid in (0, 1)]
    given = operators(FLOPS[0][0])
    tables = {"operators": given, "kernel_runs": runs, "kernel_pipes": pipes, "work_launches": []}
    assert run_stage("kernels", "flops", "task_uid", **tables) == [(FULL,), (None,)]


CUBE = kernel("MatMulV3", "1000,1000;1000,1000", "1000,1000") | {"core_type": "AI_CORE", "block_num": 20}


@pytest.mark.parametrize(
    ("device", "overrides", "expected"),
    [
        ({"cube_cores": 24, "core_mhz": 1800}, {}, (353.9, "recorded", 1600)),
        ({}, {}, (270.3, "inferred", 800)),
        ({"core_mhz": 1500}, {}, (245.8, "inferred", None)),
        ({}, {"peak_tflops": 100, "memory_gbps": 900}, (100, "set", 900)),
    ],
)
def test_the_peak_follows_from_cores_and_clock(run_stage, device, overrides, expected):
    tables = {
        "devices": [device],
        "operators": operators(CUBE),
        "kernel_runs": [{"task_uid": 0, "operator_id": 0}],
        "kernel_pipes": [{"task_uid": 0, "is_possible": True, "cube_mhz": 1649.7}],
    }
    columns = "round(peak_tflops, 1), peak_source, memory_gbps"
    assert run_stage("chip_peaks", columns, overrides=overrides, **tables) == [expected]


def test_a_kernel_above_the_peak_is_counted(run_stage):
    kernels = [{"peak_share": share, "is_communication": False, "input_shapes": "1"} for share in (1, 1.01)]
    assert run_stage("work_quality", "code, count", kernels=kernels) == [("above_peak", 1)]


def test_an_exchange_kernel_alone_waits_for_what_its_like_does_not_need(run_stage):
    kernels = [
        {
            "task_uid": uid,
            "start_ns": 1000 * uid + 1,
            "duration": ns,
            "name": "x",
            "op_type": op_type,
            "core_type": "MIX_AIV",
        }
        for uid, (op_type, ns) in enumerate(
            [("MoeDistributeDispatch", 900), ("MoeDistributeDispatch", 60), ("MoeDistributeCombine", 40)]
        )
    ]
    found = run_stage("comm_ops", "task_uid, kind, group_name, own_wait_ns", rec_kernels=kernels)
    assert found == [(0, "dispatch", "experts", 840), (1, "dispatch", "experts", 0), (2, "combine", "experts", None)]


RANGES = {
    "execute_context_2(512)_generation_0(0)": ("prefill", 512),
    "execute_context_0(0)_generation_30(30)": ("decode", 30),
    "execute_542_context_2(sq512sk512sqsq9sqsk9)_generation_30(sq30sk900sqsq30sqsk900)": ("mixed", 542),
    "step[EXTEND bs=2 toks=700]": ("prefill", 700),
    "step[DECODE bs=8]": ("decode", 8),
    "step[TARGET_VERIFY bs=8]": ("decode", None),
}


def test_a_serving_engines_ranges_are_steps_with_kind_and_tokens(run_stage):
    names = [*RANGES, "sample_token", "execute_context_0(0)_generation_0(0)"]
    calls = [{"name": name, "start_ns": 100 * at, "end_ns": 100 * at + 90} for at, name in enumerate(names)]
    work = [
        {"task_uid": at, "step_id": at + 1, "start_ns": 100 * at + 5, "is_replayed": False} for at in range(len(RANGES))
    ]
    found = run_stage(
        "steps", "kind, tokens, source, end_ns", "step_id", framework_calls=calls, devices=[{}], work_launches=work
    )
    assert [row[:2] for row in found] == list(RANGES.values())
    assert found[-1][2:] == ("range", 690)


def test_shapes_tell_decode_from_prefill(run_stage):
    totals = [{"step_id": tokens, "tokens": tokens, "requests": 2} for tokens in (2, 8, 9)]
    given = {"step_spans": [{"step_id": tokens} for tokens in (2, 8, 9)], "part_totals": totals}
    assert run_stage("steps", "tokens, kind", **given) == [(2, "decode"), (8, "decode"), (9, "prefill")]
    assert run_stage("steps", "kind", where="tokens = 8", overrides={"decode_tokens": 3}, **given) == [("prefill",)]


def test_a_layer_differs_if_it_stands_above_its_like(run_stage):
    times = {"a": [100, 100, 100, 100, 121], "b": [100, 100, 100, 100, 120], "c": [100, 200] * 3}
    layers = [
        {
            "capture_id": capture,
            "step_id": 1,
            "phase": "forward",
            "layer": layer,
            "kernels": 9,
            "is_moe": False,
            "kernel_ns": ns,
        }
        for capture, of_layers in times.items()
        for layer, ns in enumerate(of_layers)
    ]
    devices = [{"capture_id": capture} for capture in times]
    found = run_stage(
        "model_layers", "capture_id, layer", where="is_slower", layers=layers, model_devices=devices, top_choices=[{}]
    )
    assert found == [("a", 4)]


def test_where_graphs_are_replayed_passes_are_the_steps_and_ranges_only_name_them(run_stage):
    """The host is a step ahead, so the first replay runs after the second range has begun."""
    calls = [{"name": f"step[DECODE bs={n}]", "start_ns": 100 * n, "end_ns": 100 * n + 20} for n in (1, 2)]
    passes = [{"step_id": n, "start_ns": 100 * n + 90, "end_ns": 100 * n + 180} for n in (1, 2)]
    prepared = [{"step_id": n, "issue_ns": 100 * n + 5, "is_replayed": False, "start_ns": 100 * n + 90} for n in (1, 2)]
    replayed = [{"step_id": n, "is_replayed": True, "start_ns": 100 * n + 110 + at} for n in (1, 2) for at in range(3)]
    tables = {"framework_calls": calls, "forward_passes": passes, "work_launches": prepared + replayed}
    tables |= {"devices": [{}], "kernel_runs": [{"model_id": 1}], "part_totals": [], "kernels": []}
    assert run_stage("steps", "step_id, source, tokens", **tables) == [(1, "pass", 1), (2, "pass", 2)]


def test_the_scopes_of_vllm_ascend_make_a_step(run_stage):
    names = ["prepare input", "forward", "post process", "sample_token", "other"] * 2
    calls = [{"name": name, "start_ns": 10 * at, "end_ns": 10 * at + 9} for at, name in enumerate(names)]
    assert run_stage("serving_ranges", "start_ns, end_ns", framework_calls=calls) == [(0, 39), (50, 89)]


def test_launches_tell_phase_and_block(run_stage):
    sources = [{"module": "Qwen3Attention_0", "is_backward": True}, {"module": "Linear_2"}, {}]
    tables = {
        "launch_sources": [{"call_uid": n} | source for n, source in enumerate(sources)],
        "work_launches": [{"task_uid": n, "framework_uid": n, "issue_ns": 10 * n} for n in range(3)],
        "framework_calls": [{"name": "Optimizer.step#SGD.step", "start_ns": 15, "end_ns": 25}],
    }
    assert run_stage("launch_hints", **tables) == [(0, "backward", "attention"), (2, "optimizer", None)]
