"""`trace_view.json`: one array of trace events on one line, written step by step."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ascendql.demo.device import Device
from ascendql.demo.pytorch.records import Batch, Collective, Event, Execution
from ascendql.demo.units import U32, US, Span, subtract, union

Json = dict[str, Any]

SORT_INDEXES = {"Python GC": 1, "CANN": 7, "Ascend Hardware": 13, "Communication": 15, "Overlap Analysis": 30}
LAYERS = {"acl": "AscendCL", "node": "Node", "runtime": "Runtime", "communication": "Communication"}
TRACKS = ("Communication", "Communication(Not Overlapped)", "Computing", "Free")
LANES_PER_GROUP = 10


def micros(time: int) -> str:
    """An instant as text, since a double cannot hold it."""
    return f"{time // US}.{time % US:03}"


class Trace:
    def __init__(self, device: Device, path: Path) -> None:
        self.device, self.origin, self.level0 = device, device.capture.wall(0), device.settings.level0
        pid = device.capture.pid
        self.pids = {"Python": pid} | {
            name: pid << 10 | index << 5 | (31 if name in ("Python GC", "CANN") else device.id)
            for name, index in SORT_INDEXES.items()
        }
        self.threads: dict[tuple[str, int], str] = {}
        self.groups: dict[str, int] = {}
        self.reached: int | None = None
        self.file = path.open("w", encoding="utf-8")
        self.file.write("[")

    def slice(self, process: str, thread: int, name: str, span: Span, args: Json, lane: str = "") -> Json:
        if (process, thread) not in self.threads:
            self.threads[process, thread] = lane or f"Thread {thread}"
        start, duration = micros(self.origin + span[0]), (span[1] - span[0]) / US
        return {
            "name": name,
            "pid": self.pids[process],
            "tid": thread,
            "ts": start,
            "dur": duration,
            "ph": "X",
            "args": args,
        }

    def flow(self, phase: str, category: str, name: str, key: int | str, process: str, thread: int, time: int) -> Json:
        place = {"pid": self.pids[process], "tid": thread, "ts": micros(self.origin + time)}
        return {"ph": phase, "bp": "e", "name": name, "id": key, **place, "cat": category}

    def write(self, batch: Batch) -> None:
        events = [piece for event in batch.events for piece in self.python(event)]
        if not self.level0:
            events += self.cann(batch)
        for execution in batch.executions:
            events += self.hardware(execution, batch)
        for collective in batch.collectives:
            events += self.communication(collective, batch)
        events += self.overlap(batch)
        if events:
            self.file.write(json.dumps(events)[1:-1] + ", ")

    def python(self, event: Event) -> Iterator[Json]:
        def drawn(category: str, args: Json, process: str = "Python") -> Json:
            piece = self.slice(process, event.thread, event.name or category, (event.start, event.end), args)
            return piece | {"cat": category}

        def linked(phase: str, category: str, name: str, link: int) -> Json:
            return self.flow(phase, category, name, link, "Python", event.thread, event.start)

        args: Json
        if event.kind in ("operator", "step"):
            args = {"Sequence number": event.sequence, "Fwd thread id": event.forward_thread}
            if event.dims:
                args |= {"Input Dims": event.dims, "Input type": event.types}
            if event.stack:
                args["Call stack"] = ";\r\n".join(event.stack)
            yield drawn("cpu_op", args)
            if event.link:
                yield linked("f" if event.forward_thread else "s", "fwdbwd", "fwdbwd", event.link)
        elif event.kind in ("frame", "module"):
            args = {"Python id": event.id, "Python parent id": event.parent}
            yield drawn(
                "python_function", args | ({"Python module id": event.sequence} if event.kind == "module" else {})
            )
        elif event.kind == "gc":
            yield drawn("GC", {}, "Python GC")
        elif event.link:
            yield drawn(event.kind, {"correlation_id": event.link})
            yield linked("s" if event.kind == "enqueue" else "f", "async_task_queue", "enqueue_to_dequeue", event.link)

    def cann(self, batch: Batch) -> Iterator[Json]:
        for thread, call in batch.calls.values():
            args = {"Thread Id": thread, "Mode": call.kind, "level": call.level, "id": call.name, "item_id": call.item}
            args["connection_id"] = call.connection
            yield self.slice("CANN", thread, f"{LAYERS[call.level]}@{call.title}", (call.start, call.end), args)

    def arrows(self, batch: Batch, connection: int, process: str, thread: int, time: int) -> Iterator[Json]:
        """The flows to a piece of device work from the call, and from the operator, that launched it."""
        if connection not in batch.calls:
            return
        caller, call = batch.calls[connection]
        key = str(connection << 32 | (U32 if process == "Communication" else 0))
        yield self.flow("s", "HostToDevice", f"HostToDevice{key}", key, "CANN", caller, call.start)
        yield self.flow("f", "HostToDevice", f"HostToDevice{key}", key, process, thread, time)
        if operator := batch.launchers.get(connection):
            yield self.flow(
                "s", "async_npu", "torch_to_npu", self.origin + time, "Python", operator.thread, operator.start
            )
            yield self.flow("f", "async_npu", "torch_to_npu", self.origin + time, process, thread, time)

    def hardware(self, execution: Execution, batch: Batch) -> Iterator[Json]:
        if execution.is_wrapper:
            return
        task, stream = execution.task, execution.task.stream.id
        args = {
            "Model Id": task.model,
            "Task Type": execution.kind,
            "Physic Stream Id": stream,
            "Task Id": task.id,
            "Batch Id": task.batch,
            "Subtask Id": execution.context,
            "connection_id": task.connection,
        }
        name = execution.name or execution.task_type
        yield self.slice("Ascend Hardware", stream, name, execution.span, args, f"Stream {stream}")
        if not execution.is_hop:
            yield from self.arrows(batch, task.connection, "Ascend Hardware", stream, execution.span[0])

    def communication(self, collective: Collective, batch: Batch) -> Iterator[Json]:
        transfer, offloaded = collective.transfer, collective.transfer.name.endswith("AicpuKernel")
        lane = f"Group {transfer.group.name} {'Aicpu ' * offloaded}Communication"
        base = self.groups.setdefault(lane, LANES_PER_GROUP * len(self.groups))
        args = {
            "connection_id": transfer.connection,
            "model id": U32,
            "data_type": transfer.element,
            "alg_type": transfer.group.algorithm,
            "count": transfer.elements,
        }
        yield self.slice("Communication", base, collective.name, transfer.span, args, lane)
        yield from self.arrows(batch, transfer.connection, "Communication", base, transfer.span[0])
        if self.level0:
            self.threads["Communication", base + 1] = "Plane 0"
            return
        for hop, execution, rate in zip(transfer.hops, collective.executions, collective.rates, strict=True):
            args = {
                "notify_id": hop.notify_id,
                "duration estimated(us)": hop.estimate,
                "stream id": execution.task.stream.id,
                "task id": execution.task.id,
                "context id": execution.context,
                "task type": hop.name,
                "src rank": self.device.rank,
                "dst rank": hop.peer,
                "transport type": hop.transport,
                "size(Byte)": hop.size,
                "data type": hop.data_type(transfer.element),
                "link type": hop.link,
                "bandwidth(GB/s)": rate,
                "model id": U32,
            }
            yield self.slice(
                "Communication", base + hop.plane + 1, hop.name, execution.span, args, f"Plane {hop.plane}"
            )

    def overlap(self, batch: Batch) -> Iterator[Json]:
        computing = union(run.span for run in batch.executions if run.kernel and not run.drives_communication)
        communication = union(collective.transfer.span for collective in batch.collectives)
        busy = computing + communication
        free: list[Span] = []
        if self.device.extent:
            # A free stretch goes on into the next step, so it is written only once something ends it.
            first, last = self.device.extent
            until = max(end for _, end in busy) if busy else last
            free = subtract([(first if self.reached is None else self.reached, until)], busy)
            self.reached = until
        tracks = communication, subtract(communication, computing), computing, free
        for thread, (name, spans) in enumerate(zip(TRACKS, tracks, strict=True)):
            for span in spans:
                yield self.slice("Overlap Analysis", thread, name, span, {}, name)

    def close(self) -> None:
        entries: list[tuple[str, str, int, Json]] = []
        for process in dict.fromkeys(process for process, _ in self.threads):
            on_host = process.startswith(("Python", "CANN"))
            entries += [
                ("process_name", process, 0, {"name": process}),
                ("process_labels", process, 0, {"labels": "CPU" if on_host else f"NPU {self.device.id}"}),
                ("process_sort_index", process, 0, {"sort_index": SORT_INDEXES.get(process, 0)}),
            ]
        for (process, thread), name in self.threads.items():
            entries += [
                ("thread_name", process, thread, {"name": name}),
                ("thread_sort_index", process, thread, {"sort_index": thread}),
            ]
        events = [
            {"name": name, "pid": self.pids[process], "tid": thread, "ph": "M", "args": args}
            for name, process, thread, args in entries
        ]
        self.file.write(json.dumps(events)[1:])
        self.file.close()
