"""What one rank runs. A kernel takes the time that its arithmetic or its bytes need on a 910B."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod
from typing import NamedTuple

from ascendql.demo.kernels import CUBE, MIX_CUBE, VECTOR

Shape = tuple[int, ...]

CUBE_CORES = 24
_FLOPS_PER_NS, _BYTES_PER_NS, _LINK_BYTES_PER_NS, _SHORTEST_NS = 280_000, 1100, 40, 3000


class Part(NamedTuple):
    """The truth of a kernel's row in kernel_parts."""

    phase: str | None = None
    microbatch: int | None = None
    layer: int | None = None
    block: str | None = None


class Work(NamedTuple):
    """A kernel or a communication call. One that has a `group` ends together with its like on the other ranks."""

    op_type: str
    core: str
    duration_ns: int
    inputs: tuple[Shape, ...] = ()
    outputs: tuple[Shape, ...] = ()
    flops: int = 0
    data_type: str = "DT_BF16"
    api: str = ""
    group: str | None = None
    part: Part = Part()
    is_replayed: bool = False


class Step(NamedTuple):
    kind: str
    tokens: int
    work: list[Work]


@dataclass
class Program:
    rank: int
    sizes: dict[str, int]
    """The framework's parallel sizes."""
    groups: dict[str, tuple[str, list[int]]]
    """The role and the ranks of each of this rank's groups."""
    marks_steps: bool
    steps: list[Step] = field(default_factory=list)


def vector(op_type: str, *inputs: Shape, output: Shape | None = None, data_type: str = "DT_BF16") -> Work:
    outputs = (output or inputs[0],)
    size = sum(map(prod, inputs + outputs)) * (4 if data_type == "FLOAT" else 2)
    return Work(op_type, VECTOR, _SHORTEST_NS + size // _BYTES_PER_NS, inputs, outputs, data_type=data_type)


def lookup(table: Shape, tokens: int) -> Work:
    return vector("GatherV2", (tokens, table[1]))._replace(inputs=(table, (tokens,)), api="aclnnEmbedding")


def matmul(rows: int, inner: int, columns: int) -> Work:
    flops, weights = 2 * rows * inner * columns, 2 * inner * columns
    duration = _SHORTEST_NS + max(flops // _FLOPS_PER_NS, weights // _BYTES_PER_NS)
    return Work("MatMulV3", CUBE, duration, ((rows, inner), (columns, inner)), ((rows, columns),), flops)


def attention(op_type: str, flops: int, inputs: tuple[Shape, ...], outputs: tuple[Shape, ...]) -> Work:
    return Work(op_type, MIX_CUBE, 10 * _SHORTEST_NS + 2 * flops // _FLOPS_PER_NS, inputs, outputs, flops)


def call(kind: str, group: str, elements: int) -> Work:
    duration = 10 * _SHORTEST_NS + 2 * elements // _LINK_BYTES_PER_NS
    return Work(f"hcom_{kind}_", "COMMUNICATION", duration, ((elements,),), group=group)


def placed(work: list[Work], *part: str | int | None) -> list[Work]:
    return [one._replace(part=Part._make(part)) for one in work]


def slowed(one: Work, factor: float) -> Work:
    return one._replace(duration_ns=round(one.duration_ns * factor))
