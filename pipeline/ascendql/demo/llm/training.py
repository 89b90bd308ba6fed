"""Training in two pipeline stages, as Megatron runs it: one forward, one backward, and an unfused loss."""

from __future__ import annotations

from ascendql.demo.llm.program import Program, Step, Work, attention, call, lookup, matmul, placed, slowed, vector
from ascendql.demo.work import SLOW_FACTOR

LAYERS, MICROBATCHES, TOKENS, WIDTH, HEADS, WIDE, VOCABULARY = 6, 3, 4096, 2048, 16, 5632, 128_000
HIDDEN, LOGITS, TABLE, MASK = (TOKENS, WIDTH), (TOKENS, VOCABULARY), (VOCABULARY, WIDTH), (2048, 2048)
_QUERIES, _STATISTICS = (TOKENS, 1, WIDTH), (1, HEADS, TOKENS, 8)
_ATTENTION_FLOPS = 2 * TOKENS * TOKENS * WIDTH
_LAYER_WEIGHTS = ((3 * WIDTH, WIDTH), (WIDTH, WIDTH), (2 * WIDE, WIDTH), (WIDTH, WIDE))
_STEP_TASKS = 700


def train(rank: int, ranks: int, tasks: int | None, is_slow: bool) -> Program:
    """The first stage computes its layers again in the backward pass."""
    replicas = ranks // 2
    stage, replica = divmod(rank, replicas)
    pipeline, data = f"group_name_{10 + replica}", f"group_name_{1 + stage}"
    groups = {
        pipeline: ("pp", [replica, replica + replicas]),
        data: ("dp_cp", list(range(stage * replicas, (stage + 1) * replicas))),
    }
    sizes = {"tensor_model": 1, "pipeline_model": 2, "data": replicas, "context": 1, "expert_model": 1}
    transfer = call("batchSendRecv", pipeline, TOKENS * WIDTH)
    work = [*_forward(0, 0), transfer] if stage == 0 else [transfer]
    for microbatch in range(MICROBATCHES):
        if stage == 1:
            work += [*_forward(1, microbatch), *_head_and_loss(microbatch), *_backward(1, microbatch), transfer]
        else:
            work += _forward(0, microbatch + 1) if microbatch + 1 < MICROBATCHES else []
            work += [transfer, *_backward(0, microbatch)]
    weights = [*_LAYER_WEIGHTS * LAYERS, TABLE]
    elements = sum(rows * columns for rows, columns in weights)
    updates = [vector("ApplyAdamWV2", *[(a * b // replicas,)] * 4, data_type="FLOAT") for a, b in weights]
    work += [call("reduceScatter", data, elements), *placed(updates, "optimizer", None, None, None)]
    work.append(call("allGather", data, elements // replicas))
    work = [slowed(one, SLOW_FACTOR) if is_slow and not one.group else one for one in work]
    steps = [Step("train", MICROBATCHES * TOKENS, work)] * max(1, round((tasks or 2 * _STEP_TASKS) / _STEP_TASKS))
    return Program(rank, sizes, groups, True, steps)


def _layer(phase: str, microbatch: int, layer: int) -> list[Work]:
    scores = attention(
        "FlashAttentionScore",
        _ATTENTION_FLOPS,
        (_QUERIES, _QUERIES, _QUERIES, (), (), (), MASK),
        (_STATISTICS, _STATISTICS, (), _QUERIES),
    )
    norm, add = vector("RmsNorm", HIDDEN, (WIDTH,)), vector("Add", HIDDEN, HIDDEN)
    rotary, activation = vector("RotaryPositionEmbedding", HIDDEN), vector("SwiGlu", (TOKENS, 2 * WIDE))
    first = [norm, matmul(TOKENS, WIDTH, 3 * WIDTH), rotary, rotary, scores, matmul(TOKENS, WIDTH, WIDTH), add]
    second = [norm, matmul(TOKENS, WIDTH, 2 * WIDE), activation, matmul(TOKENS, WIDE, WIDTH), add]
    return placed(first, phase, microbatch, layer, "attention") + placed(second, phase, microbatch, layer, "mlp")


def _gradients(inputs: int, outputs: int) -> list[Work]:
    """Of a linear layer: for its input, for its weights, and their sum over the micro-batches."""
    weights = (outputs, inputs)
    of_input = matmul(TOKENS, outputs, inputs)._replace(inputs=((TOKENS, outputs), weights))
    of_weights = matmul(outputs, TOKENS, inputs)._replace(inputs=((TOKENS, outputs), (TOKENS, inputs)))
    return [of_input, of_weights, vector("Add", weights, weights)]


def _forward(stage: int, microbatch: int) -> list[Work]:
    work = placed([lookup(TABLE, TOKENS)], "forward", microbatch, None, "embedding") if stage == 0 else []
    return work + [one for layer in range(LAYERS) for one in _layer("forward", microbatch, layer)]


def _backward(stage: int, microbatch: int) -> list[Work]:
    scores = attention(
        "FlashAttentionScoreGrad",
        2 * _ATTENTION_FLOPS,
        (*[_QUERIES] * 4, MASK, _STATISTICS, _STATISTICS, (), _QUERIES),
        (_QUERIES,) * 3,
    )
    closing = [vector("RmsNormGrad", HIDDEN, HIDDEN), vector("Add", HIDDEN, HIDDEN)]
    rotary, activation = vector("RotaryPositionEmbeddingGrad", HIDDEN), vector("SwiGluGrad", (TOKENS, 2 * WIDE))
    first = [*_gradients(WIDE, WIDTH), activation, *_gradients(WIDTH, 2 * WIDE), *closing]
    second = [*_gradients(WIDTH, WIDTH), scores, rotary, rotary, *_gradients(WIDTH, 3 * WIDTH), *closing]
    work = []
    for layer in reversed(range(LAYERS)):
        work += _layer("recompute", microbatch, layer) if stage == 0 else []
        work += placed(first, "backward", microbatch, layer, "mlp")
        work += placed(second, "backward", microbatch, layer, "attention")
    table = [vector("EmbeddingDenseGradV2", HIDDEN, output=TABLE), vector("Add", TABLE, TABLE)]
    return work + (placed(table, "backward", microbatch, None, "embedding") if stage == 0 else [])


def _head_and_loss(microbatch: int) -> list[Work]:
    def over_logits(*op_types: str) -> list[Work]:
        return [vector(op_type, LOGITS, data_type="FLOAT") for op_type in op_types]

    total = vector("ReduceSum", LOGITS, output=(TOKENS,), data_type="FLOAT")
    parts = (
        ("forward", None, [vector("RmsNorm", HIDDEN, (WIDTH,))]),
        ("forward", "head", [matmul(TOKENS, WIDTH, VOCABULARY)]),
        ("forward", "loss", [*over_logits("Cast", "Sub", "Exp"), total, *over_logits("RealDiv")]),
        ("backward", "loss", [vector("OnesLike", (1,)), *over_logits("Mul", "Cast")]),
        ("backward", "head", _gradients(WIDTH, VOCABULARY)),
        ("backward", None, [vector("RmsNormGrad", HIDDEN, HIDDEN)]),
    )
    return [one for phase, block, work in parts for one in placed(work, phase, microbatch, None, block)]
