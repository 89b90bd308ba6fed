"""Serving a model whose experts are spread over the ranks, as vLLM-Ascend does. Nothing marks its steps."""

from __future__ import annotations

from ascendql.demo.kernels import MIX_CUBE, MIX_VECTOR, VECTOR
from ascendql.demo.llm.program import Program, Step, Work, attention, lookup, matmul, placed, slowed, vector

LAYERS, DENSE_LAYERS, WIDTH, HEADS, EXPERTS, EXPERT_WIDTH, VOCABULARY = 8, 2, 2048, 16, 16, 768, 128_000
REQUESTS, PROMPT_TOKENS, PREFILL_EVERY, EAGER_EVERY = 16, 1024, 12, 4
EXPERT_GROUP = "group_name_1"
BUSY_EXPERTS = 1.8
_CACHE, _STEP_TASKS = (4096, 128, WIDTH), 115


def serve(rank: int, ranks: int, tasks: int | None, is_slow: bool) -> Program:
    """Every fourth step decodes a batch for which there is no graph. The slow rank has the popular experts."""
    sizes = {"tensor_model": 1, "pipeline_model": 1, "data": ranks, "context": 1, "expert_model": ranks}
    program = Program(rank, sizes, {EXPERT_GROUP: ("ep", list(range(ranks)))}, False)
    for number in range(max(2, round((tasks or 24 * _STEP_TASKS) / _STEP_TASKS))):
        if number % PREFILL_EVERY == 0:
            kind, tokens, requests, is_replayed = "prefill", PROMPT_TOKENS + 8 * number, 2, False
        else:
            is_replayed = number % EAGER_EVERY != EAGER_EVERY - 1
            kind, tokens = "decode", REQUESTS if is_replayed else REQUESTS + 3
            requests = tokens
        program.steps.append(Step(kind, tokens, _step(tokens, requests, ranks, is_replayed, is_slow)))
    return program


def _step(tokens: int, requests: int, ranks: int, is_replayed: bool, is_slow: bool) -> list[Work]:
    hidden, queries = (tokens, WIDTH), (tokens, HEADS, WIDTH // HEADS)
    norm = vector("AddRmsNormBias", hidden, hidden, (WIDTH,))
    # Paged attention's FLOPs depend on lengths that are data, and so do those of the experts.
    scores = attention(
        "FusedInferAttentionScore",
        4 * tokens * 512 * WIDTH,
        (queries, _CACHE, _CACHE, (), (2048, 2048), (requests,), (requests,), *[()] * 7, (requests, 64)),
        (queries,),
    )._replace(flops=0)
    cache = vector("ScatterPaKvCache", queries)._replace(inputs=(queries, _CACHE))
    triton = Work("split_qkv_rmsnorm_rope_kernel", VECTOR, 5000)
    first = [matmul(tokens, WIDTH, 3 * WIDTH), triton, cache, scores, matmul(tokens, WIDTH, WIDTH)]
    dense = [norm, matmul(tokens, WIDTH, 12288), vector("SwiGlu", (tokens, 12288)), matmul(tokens, 6144, WIDTH), norm]
    model = placed([lookup((VOCABULARY, WIDTH), tokens)], "forward", 0, None, "embedding")
    model += placed([vector("RmsNorm", hidden, (WIDTH,))], "forward", 0, None, None)
    for layer in range(LAYERS):
        model += placed(first, "forward", 0, layer, "attention")
        if layer < DENSE_LAYERS:
            model += placed(dense, "forward", 0, layer, "mlp")
        else:
            model += placed([norm, *_experts(tokens, ranks, is_slow), norm], "forward", 0, layer, "moe")
    logits = (requests, VOCABULARY)
    sampling = [vector("Cast", logits), vector("ArgMaxV2", logits, output=(requests,), data_type="FLOAT")]
    return [
        *placed([vector("Cast", (tokens,)), vector("Add", (requests,), (requests,))], "forward", 0, None, None),
        *(one._replace(is_replayed=is_replayed) for one in model),
        *placed([matmul(requests, WIDTH, VOCABULARY)], "forward", 0, None, "head"),
        *placed(sampling, "forward", 0, None, "sampling"),
    ]


def _experts(tokens: int, ranks: int, is_slow: bool) -> list[Work]:
    hidden, rows = (tokens, WIDTH), 8 * tokens * ranks

    def grouped(inner: int, columns: int) -> Work:
        duration = max(matmul(8 * tokens, inner, columns).duration_ns, EXPERTS * 2 * inner * columns // 1100)
        inputs = ((rows, inner), (EXPERTS, inner, columns))
        return slowed(Work("GroupedMatmul", MIX_CUBE, duration, inputs, ((rows, columns),)), BUSY_EXPERTS**is_slow)

    def exchange(op_type: str) -> Work:
        return Work(op_type, MIX_VECTOR, 25_000 + 100 * tokens, (hidden,), (hidden,), group=EXPERT_GROUP)

    return [
        matmul(tokens, WIDTH, EXPERTS * ranks),
        vector("MoeGatingTopK", (tokens, EXPERTS * ranks)),
        exchange("MoeDistributeDispatchV2"),
        grouped(WIDTH, 2 * EXPERT_WIDTH),
        vector("SwiGlu", (rows, 2 * EXPERT_WIDTH)),
        grouped(EXPERT_WIDTH, WIDTH),
        exchange("MoeDistributeCombineV2"),
    ]
