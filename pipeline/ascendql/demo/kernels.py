"""The kernels of the simulated transformer."""

from __future__ import annotations

from typing import NamedTuple

from ascendql.demo.units import NA


class Kernel(NamedTuple):
    api: str
    op_type: str
    core: str
    micros: int
    blocks: int
    inputs: str
    outputs: str
    data_type: str = "DT_BF16"

    @property
    def mix_blocks(self) -> int:
        return 2 * self.blocks if self.core == MIX_CUBE else 0


CUBE, VECTOR, MIX_CUBE, MIX_VECTOR, CPU = "AI_CORE", "AI_VECTOR_CORE", "MIX_AIC", "MIX_AIV", "AI_CPU"
HOST_TYPES = {
    CUBE: "KERNEL_AICORE",
    VECTOR: "KERNEL_AIVEC",
    MIX_CUBE: "KERNEL_MIX_AIC",
    MIX_VECTOR: "FFTS_PLUS",
    CPU: "KERNEL_AICPU",
}
HIDDEN, HEADS, WIDE = "4096,2048", "2,16,2048,128", "4096,8192"
EMBEDDING = Kernel("aclnnEmbedding", "GatherV2", VECTOR, 64, 48, "32000,2048;2,2048;1", "2,2048,2048")
FORWARD_KERNELS = (
    Kernel("aclnnRmsNorm", "RmsNorm", VECTOR, 38, 48, f"{HIDDEN};2048", f"{HIDDEN};4096,1"),
    Kernel("aclnnMatmul", "MatMulV2", CUBE, 352, 24, f"{HIDDEN};6144,2048", "4096,6144"),
    Kernel("aclnnFlashAttentionScore", "FlashAttentionScore", MIX_CUBE, 410, 24, f"{HEADS};{HEADS};{HEADS}", HEADS),
    Kernel("aclnnAdd", "Add", VECTOR, 27, 48, f"{HIDDEN};{HIDDEN}", HIDDEN),
    Kernel("aclnnMatmul", "MatMulV3", CUBE, 468, 24, f"{HIDDEN};8192,2048", WIDE),
    Kernel("aclnnGelu", "Gelu", VECTOR, 96, 48, WIDE, WIDE),
)
BACKWARD_KERNELS = (
    Kernel("aclnnGeluBackward", "GeluGrad", VECTOR, 142, 48, f"{WIDE};{WIDE};{WIDE}", WIDE),
    Kernel("aclnnMatmul", "MatMulV3", CUBE, 481, 24, f"{WIDE};8192,2048", HIDDEN),
    Kernel("aclnnFlashAttentionScoreGrad", "FlashAttentionScoreGrad", MIX_CUBE, 930, 24, f"{HEADS};{HEADS}", HEADS),
    Kernel("aclnnMatmul", "MatMulV2", CUBE, 366, 24, f"4096,6144;{HIDDEN}", "6144,2048"),
    Kernel("aclnnCast", "Cast", VECTOR, 9, 32, "6144,2048", "6144,2048", "FLOAT"),
)
LOSS = Kernel("aclnnReduceSum", "ReduceSum", MIX_VECTOR, 14, 8, "4096;1", "1", "FLOAT")
OPTIMIZER = Kernel("aclnnApplyAdamW", "ApplyAdamW", VECTOR, 233, 48, "6144,2048;6144,2048;1;", "6144,2048", "FLOAT")
FUSED = Kernel("aclnnMatmulAllReduce", "MatmulAllReduce", MIX_CUBE, 190, 24, f"{HIDDEN};2048,2048", HIDDEN)
NEXT_BATCH = Kernel("aclopExecute", "GetNext", CPU, 160, 1, "", "2,2048;2,2048", "INT64")
CPU_KERNELS = (
    Kernel("aclnnUnique2", "UniqueWithCountsAndSorting", CPU, 310, 1, "4096", "4096;4096", "INT64"),
    Kernel("aclnnIndexPutImpl", "IndexPut", CPU, 185, 1, "2,2048;512;1", "2,2048", "INT64"),
    Kernel("aclnnNonzero", "NonZero", CPU, 120, 1, "2,2048", "2,4096", "BOOL"),
    Kernel("aclnnSort", "Sort", CPU, 240, 1, "4096", "4096;4096", "INT32"),
    Kernel("aclnnRandperm", "StatelessRandperm", CPU, 90, 1, "1;1;1", "4096", "INT64"),
)


def tensors(shapes: str, data_type: str) -> tuple[str, str, str]:
    if not shapes:
        return NA, NA, NA
    number = shapes.count(";") + 1
    return ";".join(["ND"] * number), ";".join([data_type] * number), f'"{shapes}"'
