"""The PyTorch module and operators behind each kernel."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from ascendql.demo.kernels import (
    BACKWARD_KERNELS,
    CPU_KERNELS,
    EMBEDDING,
    FORWARD_KERNELS,
    FUSED,
    LOSS,
    NEXT_BATCH,
    OPTIMIZER,
    Kernel,
)

ELEMENTS = {
    "DT_BF16": ("c10::BFloat16", 2),
    "FLOAT": ("float", 4),
    "INT64": ("long int", 8),
    "INT32": ("int", 4),
    "BOOL": ("bool", 1),
}
FORWARD_FRAMES = {
    "Transformer": "model.py(96): forward",
    "Block": "model.py(58): forward",
    "Attention": "model.py(31): forward",
    "RMSNorm": "model.py(14): forward",
    "Embedding": "torch/nn/modules/sparse.py(189): forward",
    "Linear": "torch/nn/modules/linear.py(124): forward",
    "GELU": "torch/nn/modules/activation.py(733): forward",
}


class Operator(NamedTuple):
    """`names` nest, outermost first. `undoes` is the forward operator whose gradient this one computes."""

    names: tuple[str, ...]
    module: str | None = None
    undoes: str | None = None


def gradient(node: str, name: str, undoes: str | None = None) -> Operator:
    return Operator((f"autograd::engine::evaluate_function: {node}", node, name), undoes=undoes)


LINEAR = Operator(("aten::linear", "aten::matmul"), "Linear")
LINEAR_GRADIENT = gradient("MatmulBackward0", "aten::matmul_backward", "aten::linear")
FORWARD = (
    Operator(("npu::npu_rms_norm",), "RMSNorm"),
    LINEAR,
    Operator(("npu::npu_fusion_attention",), "Attention"),
    Operator(("aten::add",)),
    LINEAR,
    Operator(("aten::gelu",), "GELU"),
)
BACKWARD = (
    gradient("GeluBackward0", "aten::gelu_backward", "aten::gelu"),
    LINEAR_GRADIENT,
    gradient("NpuFusionAttentionBackward0", "npu::npu_fusion_attention_grad", "npu::npu_fusion_attention"),
    LINEAR_GRADIENT,
    gradient("ToCopyBackward0", "aten::_to_copy"),
)
ON_CPU = (
    Operator(("aten::_unique2",)),
    Operator(("aten::index_put_", "aten::_index_put_impl_")),
    Operator(("aten::nonzero",)),
    Operator(("aten::argsort", "aten::sort")),
    Operator(("aten::randperm",)),
)
OPERATORS = {
    **dict(zip(FORWARD_KERNELS + BACKWARD_KERNELS + CPU_KERNELS, FORWARD + BACKWARD + ON_CPU, strict=True)),
    EMBEDDING: Operator(("aten::embedding",), "Embedding"),
    LOSS: Operator(("aten::sum",)),
    OPTIMIZER: Operator(("npu::npu_apply_adam_w",)),
    FUSED: Operator(("npu::npu_mm_all_reduce_base",)),
    NEXT_BATCH: Operator(("npu::get_next",)),
}


def inputs(kernel: Kernel) -> tuple[str | None, str | None]:
    """The dimensions and types of the inputs, as the profiler lists them."""
    if not kernel.inputs:
        return None, None
    shapes = kernel.inputs.split(";")
    return ";\r\n".join(shapes), ";\r\n".join([ELEMENTS[kernel.data_type][0]] * len(shapes))


def output_bytes(kernel: Kernel) -> int:
    """The allocator rounds up to blocks of 512 bytes."""
    elements = sum(prod(map(int, shape.split(","))) for shape in kernel.outputs.split(";"))
    return -(-elements * ELEMENTS[kernel.data_type][1] // 512) * 512
