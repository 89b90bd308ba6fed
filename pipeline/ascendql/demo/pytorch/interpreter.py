"""The Python side of the process: frames and operators on two threads, which queue launches for a third."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from ascendql.demo.device import Device
from ascendql.demo.kernels import OPTIMIZER, Kernel
from ascendql.demo.observer import Scope
from ascendql.demo.pytorch.memory import Allocator
from ascendql.demo.pytorch.operators import FORWARD_FRAMES, OPERATORS, inputs, output_bytes
from ascendql.demo.pytorch.records import Batch, Event
from ascendql.demo.units import US, Span

LEAD = 15 * US
"""How far Python runs ahead of the thread that calls CANN."""
INSTRUCTION = 30
ENTRY = ("train.py(151): main", "train.py(160): <module>")
FIRST_LINK = 2**30
"""Above every CANN connection id, with which links share a column."""
LAUNCHERS = ("acl", "Hccl")


class Interpreter:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.main = self.thread = device.capture.pid
        self.autograd = self.main + 388
        self.batch = Batch()
        self.allocator = Allocator()
        self.time = -(10**12)
        self.open: list[Event] = []
        self.frames: list[Event] = []
        self.modules: Counter[str] = Counter()
        self.tape: dict[str, list[Event]] = defaultdict(list)
        self.links, self.frame_ids, self.sequences = count(FIRST_LINK), count(1), count(1)
        self.steps: list[Event] = []

    def advance(self) -> int:
        self.time = max(self.time, self.device.now - LEAD) + INSTRUCTION
        return self.time

    def enter(self, kind: str, name: str) -> Event:
        event = Event(kind, name, self.thread, self.advance())
        if self.thread == self.main:
            event.stack = self.frames[-1].stack if self.frames else ENTRY
        if kind in ("frame", "module"):
            event.id, event.parent = next(self.frame_ids), self.frames[-1].id if self.frames else None
            event.stack = (name, *event.stack) if kind == "frame" else event.stack
            self.frames.append(event)
        self.open.append(event)
        self.batch.events.append(event)
        return event

    def enter_module(self, name: str) -> None:
        self.enter("module", f"nn.Module: {name}_{self.modules[name]}").sequence = self.modules[name]
        self.modules[name] += 1
        self.enter("frame", "torch/nn/modules/module.py(1753): _call_impl")
        self.enter("frame", FORWARD_FRAMES[name])

    def leave(self, depth: int) -> None:
        while len(self.open) > depth:
            event = self.open.pop()
            if event.kind == "step":
                self.end_step()
            elif event.kind in ("frame", "module"):
                self.frames.pop()
            event.end = self.advance()

    def end_step(self) -> None:
        while self.allocator.live:
            self.allocator.release(self.batch, self.advance())
        self.modules.clear()
        self.tape.clear()

    @contextmanager
    def within(self, *scopes: Scope) -> Iterator[None]:
        depth, thread = len(self.open), self.thread
        for kind, name in scopes:
            if kind == "module":
                self.enter_module(name)
            elif kind == "backward":
                self.thread = self.autograd
            elif kind == "step":
                self.steps.append(self.enter(kind, f"ProfilerStep#{name}"))
                self.batch.step = int(name)
            else:
                self.enter(kind, name)
        yield
        self.leave(depth)
        self.thread = thread

    @contextmanager
    def operator(self, kernel: Kernel) -> Iterator[None]:
        depth, operator = len(self.open), OPERATORS[kernel]
        if operator.module:
            self.enter_module(operator.module)
        events = [self.enter("operator", name) for name in operator.names]
        for event in events[-1:] if self.thread == self.autograd else events:
            event.dims, event.types = inputs(kernel)
        if operator.module:
            events[0].sequence = next(self.sequences)
            self.tape[events[0].name].append(events[0])
        elif operator.undoes and self.tape[operator.undoes]:
            forward = self.tape[operator.undoes].pop()
            events[0].sequence = events[1].sequence = forward.sequence
            events[0].forward_thread = events[1].forward_thread = 1
            events[1].link = forward.link = next(self.links)
        if self.batch.step is not None:
            self.make_output(kernel, operator.names[-1])
        self.enter("operator", kernel.api)
        yield
        self.leave(depth)

    def make_output(self, kernel: Kernel, operator: str) -> None:
        """The backward pass frees more than it takes, and the optimizer keeps what it takes in its first step."""
        if self.thread == self.autograd:
            for _ in self.allocator.live[-2:]:
                self.allocator.release(self.batch, self.advance())
        for_good = kernel is OPTIMIZER and self.batch.step == 1
        self.allocator.allocate(self.batch, self.advance(), operator, output_bytes(kernel), for_good)

    def enqueue(self, name: str, span: Span, connection: int) -> None:
        """Queue a launch just in time for the launching thread to make its calls during `span`."""
        link, start = next(self.links), max(self.time + INSTRUCTION, span[0] - 4 * US)
        self.time = max(start + INSTRUCTION, span[0] - 600)
        if self.open and self.open[-1].name.startswith(LAUNCHERS):
            self.open[-1].connection = connection
            self.batch.launchers[connection] = self.open[-1]
        self.batch.events += (
            Event("enqueue", "Enqueue", self.thread, start, self.time, link=link),
            Event("dequeue", f"Dequeue@{name}", self.device.thread, span[0] - 300, span[1] + 300, link=link),
        )
