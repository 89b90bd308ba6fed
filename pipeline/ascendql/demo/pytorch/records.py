"""What the profiler collects, in simulated time, and hands to an export step by step."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ascendql.demo.device import Task
from ascendql.demo.kernels import Kernel
from ascendql.demo.observer import Call, Transfer
from ascendql.demo.schema import CUBE_PIPES, VECTOR_PIPES
from ascendql.demo.units import Span

COUNTERS = tuple(
    f"{core}_{name}"
    for core, pipes in (("aic", CUBE_PIPES), ("aiv", VECTOR_PIPES))
    for name in (
        "total_time",
        "total_cycles",
        *(f"{pipe}_{measure}" for pipe in pipes for measure in ("time", "ratio")),
        "icache_miss_rate",
    )
)
STREAM_POINTER = 0x5A3C_1000


@dataclass(slots=True)
class Event:
    """A slice on a Python thread. `link` pairs an enqueue with its dequeue, or an operator with its gradient's."""

    kind: str
    name: str
    thread: int
    start: int
    end: int = 0
    stack: tuple[str, ...] = ()
    dims: str | None = None
    types: str | None = None
    sequence: int = -1
    forward_thread: int = 0
    link: int | None = None
    connection: int | None = None
    id: int = 0
    parent: int | None = None


@dataclass(slots=True)
class Execution:
    """A task on the device. Only a kernel has a name; a wrapper encloses sub-tasks; a hop is part of a collective."""

    uid: int
    task: Task
    kind: str
    span: Span
    context: int
    name: str = ""
    kernel: Kernel | None = None
    counters: list[float] = field(default_factory=list)
    is_wrapper: bool = False
    is_hop: bool = False

    @property
    def task_type(self) -> str:
        """The host's name for the type, but the device's for wrappers and for what FFTS+ or an AI CPU launched."""
        by_device = self.is_wrapper or self.task.host_type in ("UNKNOWN", "FFTS_PLUS")
        return self.kind if by_device else self.task.host_type

    @property
    def drives_communication(self) -> bool:
        return self.kernel is not None and self.name.endswith("AicpuKernel")


class Collective(NamedTuple):
    uid: int
    name: str
    hash: str
    transfer: Transfer
    executions: list[Execution]
    rates: list[float]


class Usage(NamedTuple):
    time: int
    allocated: int
    reserved: int


class Allocation(NamedTuple):
    operator: str
    size: int
    made: Usage
    released: Usage | None = None


@dataclass
class Batch:
    """One step, or what follows the last. Calls, with their thread, and launching operators go by connection id."""

    step: int | None = None
    events: list[Event] = field(default_factory=list)
    calls: dict[int, tuple[int, Call]] = field(default_factory=dict)
    launchers: dict[int, Event] = field(default_factory=dict)
    executions: list[Execution] = field(default_factory=list)
    collectives: list[Collective] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    allocations: list[Allocation] = field(default_factory=list)


class Export(Protocol):
    def write(self, batch: Batch) -> None: ...

    def close(self) -> None: ...
