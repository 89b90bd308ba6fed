"""What the simulation tells a framework's profiler. An observer only watches: it cannot move the device's timeline."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ascendql.demo.hops import Hop
from ascendql.demo.kernels import Kernel
from ascendql.demo.units import Span

if TYPE_CHECKING:
    from ascendql.demo.device import Group, Task


class Scope(NamedTuple):
    """A stretch of the Python program. A `backward` one hands the work inside it to the autograd thread."""

    kind: Literal["step", "operator", "frame", "module", "backward", "mstx", "gc"]
    name: str = ""


def operators(*names: str) -> tuple[Scope, ...]:
    return tuple(Scope("operator", name) for name in names)


class Call(NamedTuple):
    """A call into CANN."""

    level: str
    kind: str
    name: str
    item: str
    start: int
    end: int
    connection: int

    @property
    def title(self) -> str:
        """The name that an export shows, which each level keeps in another field."""
        return self.name if self.level == "acl" else self.item if self.level == "communication" else self.kind


class Transfer(NamedTuple):
    """A communication call as it ran."""

    name: str
    op_type: str
    group: Group
    hops: list[Hop]
    masters: list[bool]
    span: Span
    element: str
    elements: int
    connection: int


class Observer:
    """Ignores everything, as when msprof records a program whose framework is not profiled."""

    def within(self, *scopes: Scope) -> AbstractContextManager[None]:
        """The program is inside these scopes, outermost first."""
        return nullcontext()

    def operator(self, kernel: Kernel) -> AbstractContextManager[None]:
        """The program is inside the operator that launches this kernel."""
        return nullcontext()

    def called(self, call: Call) -> None:
        """The host called CANN."""

    def launched(self, name: str, span: Span, connection: int) -> None:
        """The calls in this span launched one piece of work."""

    def executed(self, task: Task, kind: str, span: Span, context: int) -> None:
        """The device ran a task."""

    def computed(self, kernel: Kernel, name: str, counters: list[float]) -> None:
        """The task that ran last was this kernel."""

    def communicated(self, transfer: Transfer) -> None:
        """The tasks that ran last were this call's hops."""

    def flush(self) -> None:
        """The device is idle."""

    def close(self) -> dict[str, Any]:
        """Finish, and return what to add to the device's truth."""
        return {}
