"""The database export: `ascend_pytorch_profiler_<rank>.db`."""

from __future__ import annotations

import json
from itertools import count
from pathlib import Path

from ascendql.demo.device import Device
from ascendql.demo.kernels import Kernel, tensors
from ascendql.demo.pytorch.metadata import collection_end, job_metadata
from ascendql.demo.pytorch.records import COUNTERS, STREAM_POINTER, Allocation, Batch, Collective, Event, Execution
from ascendql.demo.pytorch.unified_schema import (
    API_TYPES,
    DATA_TYPES,
    ENUMS,
    LINKS,
    MSTX_TYPES,
    RDMA_TYPES,
    TABLES,
    TRANSPORTS,
)
from ascendql.demo.units import CORE_MHZ, NA, U32, US, Row
from ascendql.demo.writer import Database

EVENT_TYPES = {
    "step": "op",
    "operator": "op",
    "enqueue": "queue",
    "dequeue": "queue",
    "frame": "trace",
    "module": "trace",
}
NO_NOTIFY = 2**63 - 1


class Strings(dict[str, int]):
    """Gives each new string the next id of one range."""

    def __init__(self, first: int) -> None:
        self.first = first

    def __missing__(self, value: str) -> int:
        self[value] = self.first + len(self)
        return self[value]


class UnifiedExport:
    def __init__(self, device: Device, folder: Path) -> None:
        self.device = device
        self.origin, self.pid = device.capture.wall(0), device.capture.pid
        self.database = Database(folder / f"ascend_pytorch_profiler_{device.rank}.db", TABLES)
        self.add = self.database.add
        self.cann, self.torch, self.memory = Strings(0), Strings(2**28), Strings(2**29)
        self.stacks: dict[tuple[str, ...], int] = {}
        self.link_ids, self.range_ids = count(), count(1)

    def tid(self, thread: int) -> int:
        return self.pid << 32 | thread

    def write(self, batch: Batch) -> None:
        origin = self.origin
        for execution in batch.executions:
            self.write_task(execution)
        for collective in batch.collectives:
            self.write_collective(collective)
        for thread, call in batch.calls.values():
            times = origin + call.start, origin + call.end
            self.add(
                "CANN_API", *times, API_TYPES[call.level], self.tid(thread), call.connection, self.cann[call.title]
            )
        for event in batch.events:
            self.write_event(event, batch.step)
        for time, allocated, reserved in batch.usage:
            for component in ("PTA", "PTA+GE"):
                totals = allocated, reserved, allocated
                self.add(
                    "MEMORY_RECORD", self.memory[component], origin + time, *totals, STREAM_POINTER, self.device.id
                )
        for allocation in batch.allocations:
            self.write_allocation(allocation)
        self.database.flush()

    def write_task(self, execution: Execution) -> None:
        task, kernel, (start, end), cann = execution.task, execution.kernel, execution.span, self.cann
        self.add(
            "TASK", self.origin + start, self.origin + end, self.device.id, task.connection, execution.uid, self.pid,
            cann[execution.task_type], execution.context, task.stream.id, task.id, task.model,
        )  # fmt: skip
        if kernel is None:
            return
        details = self.describe(kernel)
        if execution.drives_communication:
            self.add("COMMUNICATION_SCHEDULE_TASK_INFO", cann[execution.name], execution.uid, *details[2:4])
        else:
            self.add("COMPUTE_TASK_INFO", cann[execution.name], execution.uid, *details)
        if execution.counters:
            self.database.rows["TASK_PMU_INFO"] += [
                (execution.uid, cann[name], round(value * US) if name.endswith("_time") else value)
                for name, value in zip(COUNTERS, execution.counters, strict=True)
            ]

    def describe(self, kernel: Kernel) -> Row:
        if self.device.settings.level0:
            return 0, 0, *[self.cann[NA]] * 11
        shapes = *tensors(kernel.inputs, kernel.data_type), *tensors(kernel.outputs, kernel.data_type)
        texts = kernel.core, kernel.op_type, *shapes, NA, "dynamic", "NO"
        return kernel.blocks, kernel.mix_blocks, *(self.cann[text] for text in texts)

    def write_collective(self, collective: Collective) -> None:
        transfer, cann, level0 = collective.transfer, self.cann, self.device.settings.level0
        name, group, (start, end) = cann[collective.name], cann[transfer.group.name], transfer.span
        self.add(
            "COMMUNICATION_OP", name, self.origin + start, self.origin + end, transfer.connection, group,
            collective.uid, 0, 0, DATA_TYPES[transfer.element], cann[transfer.group.algorithm], transfer.elements,
            cann[NA if level0 else transfer.op_type], self.device.id,
        )  # fmt: skip
        for hop, execution, master in zip(transfer.hops, collective.executions, transfer.masters, strict=True):
            if level0:
                row = (cann[NA], U32, group, 0, RDMA_TYPES[NA], U32, U32, TRANSPORTS[NA], -1, DATA_TYPES[NA], LINKS[NA])
            else:
                row = (
                    cann[hop.name], hop.plane, group, min(int(hop.notify_id), NO_NOTIFY), RDMA_TYPES[hop.rdma],
                    self.device.rank, hop.peer, TRANSPORTS[hop.transport], hop.size,
                    DATA_TYPES[hop.data_type(transfer.element)], LINKS[hop.link],
                )  # fmt: skip
            self.add("COMMUNICATION_TASK_INFO", name, execution.uid, *row, collective.uid, int(master))

    def write_event(self, event: Event, step: int | None) -> None:
        start, end, tid, torch = self.origin + event.start, self.origin + event.end, self.tid(event.thread), self.torch
        if event.kind == "gc":
            self.add("GC_RECORD", start, end, tid)
            return
        if event.kind == "mstx":
            kind, message, domain = MSTX_TYPES["start/end"], self.cann[event.name], self.cann["default"]
            number = next(self.range_ids)
            self.add("MSTX_EVENTS", start, end, kind, number, U32, message, tid, tid, domain, 4_000_000_000 + number)
            return
        if event.kind == "step":
            self.add("STEP_TIME", step, start, end)
        link, target = None, event.link if event.connection is None else event.connection
        if target is not None:
            link = next(self.link_ids)
            self.add("CONNECTION_IDS", link, target)
        details: Row = (None,) * 5
        if EVENT_TYPES[event.kind] == "op":
            shapes = (torch[text] if text else None for text in (event.types, event.dims))
            details = (event.sequence, event.forward_thread, *shapes, self.stack_id(event.stack))
        self.add("PYTORCH_API", start, end, tid, link, torch[event.name], *details, API_TYPES[EVENT_TYPES[event.kind]])

    def stack_id(self, stack: tuple[str, ...]) -> int | None:
        if stack and stack not in self.stacks:
            self.stacks[stack] = len(self.stacks)
            for depth, frame in enumerate(stack):
                self.add("PYTORCH_CALLCHAINS", self.stacks[stack], self.torch[frame], depth)
        return self.stacks.get(stack)

    def write_allocation(self, allocation: Allocation) -> None:
        operator, size, made, released = allocation
        times: Row = (None,) * 4
        after: Row = (None,) * 3
        if released:
            times = (self.origin + released.time,) * 2 + (released.time - made.time,) * 2
            after = released.allocated, released.reserved, released.allocated
        self.add(
            "OP_MEMORY", self.memory[operator], size, self.origin + made.time, *times, made.allocated, made.reserved,
            made.allocated, *after, STREAM_POINTER, self.device.id,
        )  # fmt: skip

    def close(self) -> None:
        device, capture = self.device, self.device.capture
        begin, end = self.origin + device.begin, self.origin + collection_end(device)
        self.add("SESSION_TIME_INFO", begin, end)
        self.add("NPU_INFO", device.id, "Ascend910B")
        self.add("HOST_INFO", str(capture.host_uid), capture.hostname)
        self.add("RANK_DEVICE_MAP", device.rank, device.id)
        for time in (begin, end):
            self.add("AICORE_FREQ", device.id, time, CORE_MHZ)
        for part, value in (("", "1.1.0"), ("_MAJOR", "1"), ("_MINOR", "1"), ("_MICRO", "0")):
            self.add("META_DATA", f"SCHEMA_VERSION{part}", value)
        for name, content in job_metadata(device).items():
            self.add("META_DATA", name, json.dumps(content))
        for table, names in (
            *ENUMS.items(),
            *(("STRING_IDS", names) for names in (self.cann, self.torch, self.memory)),
        ):
            for name, number in names.items():
                self.add(table, number, name)
        self.database.close()
