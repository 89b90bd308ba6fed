"""Watches one device and its Python process, and exports them step by step."""

from __future__ import annotations

from collections import Counter
from contextlib import AbstractContextManager
from itertools import count
from typing import Any

from ascendql.demo.device import Device, Task
from ascendql.demo.hops import bandwidths
from ascendql.demo.kernels import Kernel
from ascendql.demo.observer import Call, Observer, Scope, Transfer
from ascendql.demo.pytorch.interpreter import Interpreter
from ascendql.demo.pytorch.metadata import write_metadata
from ascendql.demo.pytorch.records import Batch, Collective, Execution, Export
from ascendql.demo.pytorch.text import TextExport
from ascendql.demo.pytorch.unified import UnifiedExport
from ascendql.demo.units import U32, Span

BLOCKING_CALLS = ("DeviceSynchronize", "aclrtSynchronizeDevice")


def group_hash(name: str) -> str:
    high = low = 0
    for code in name.encode():
        high, low = (29 * high + code) % 2**32, (131 * low + code) % 2**32
    return str(high << 32 | low)


class Profiler(Observer):
    """Like the real exports, it leaves out what began before the collection."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.python = Interpreter(device)
        output = device.capture.path / "ASCEND_PROFILER_OUTPUT"
        output.mkdir(parents=True)
        self.export: Export = (UnifiedExport if device.settings.form == "unified" else TextExport)(device, output)
        self.task_uids, self.collective_uids = count(), count(1)
        self.issued: Counter[tuple[str, bool]] = Counter()

    def within(self, *scopes: Scope) -> AbstractContextManager[None]:
        return self.python.within(*scopes)

    def operator(self, kernel: Kernel) -> AbstractContextManager[None]:
        return self.python.operator(kernel)

    def called(self, call: Call) -> None:
        thread = self.device.thread
        if call.title in BLOCKING_CALLS:
            thread, self.python.time = self.python.thread, call.end
        self.python.batch.calls[call.connection] = thread, call

    def launched(self, name: str, span: Span, connection: int) -> None:
        self.python.enqueue(name, span, connection)

    def executed(self, task: Task, kind: str, span: Span, context: int) -> None:
        executions = self.python.batch.executions
        if context != U32 and executions[-1].context == U32:
            executions[-1].is_wrapper = True
        executions.append(Execution(next(self.task_uids), task, kind, span, context))

    def computed(self, kernel: Kernel, name: str, counters: list[float]) -> None:
        execution = self.python.batch.executions[-1]
        execution.kernel, execution.name = kernel, name
        execution.counters = [round(value, 3) for value in counters]

    def communicated(self, transfer: Transfer) -> None:
        if transfer.span[0] < self.device.begin:
            return
        batch, hashed = self.python.batch, group_hash(transfer.group.name)
        counter = hashed, transfer.name.endswith("AicpuKernel")
        name = f"{transfer.name}_{hashed[-3:]}_{self.issued[counter]}_1"
        self.issued[counter] += 1
        executions = batch.executions[-len(transfer.hops) :]
        for execution in executions:
            execution.is_hop = True
        op = "send" if transfer.name == "hcom_send_" else transfer.name
        rates = bandwidths(op, transfer.hops, [execution.span for execution in executions])
        batch.collectives.append(Collective(next(self.collective_uids), name, hashed, transfer, executions, rates))

    def flush(self) -> None:
        batch, begin = self.python.batch, self.device.begin
        batch.events = [event for event in batch.events if event.start >= begin]
        batch.calls = {key: (thread, call) for key, (thread, call) in batch.calls.items() if call.start >= begin}
        batch.executions = [execution for execution in batch.executions if execution.span[0] >= begin]
        self.export.write(batch)
        self.python.batch = Batch()

    def close(self) -> dict[str, Any]:
        self.export.close()
        steps, wall = self.python.steps, self.device.capture.wall
        write_metadata(self.device, len(steps))
        return {
            "host_steps": [
                {"index": index, "start_ns": wall(step.start), "end_ns": wall(step.end)}
                for index, step in enumerate(steps, 1)
            ],
            "peak_allocated_bytes": self.python.allocator.peak,
        }
