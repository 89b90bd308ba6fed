"""Step marks, and the iterations that they delimit."""

from __future__ import annotations

from ascendql.demo.device import Device, Iteration, Stream, Task
from ascendql.demo.execution import log_task, occupy
from ascendql.demo.host import host_call, launch
from ascendql.demo.units import TICK

MODEL_BEGIN, MODEL_END, FORWARD, BACKWARD, ITERATION_END = range(5)
REDUCE, GET_NEXT, STEP_BEGIN, STEP_END = 10000, 20000, 60000, 60001


def mark(device: Device, stream: Stream, tag: int) -> None:
    task = launch(device, stream, "PROFILER_TRACE_EX", host_call(device, "aclprofGetStepTimestamp", "ProfilerTraceEx"))

    def run() -> None:
        span = occupy(device, task, TICK)
        log_task(device, task, "PLACE_HOLDER_SQE", span)
        note_mark(device, task, tag, span[0])

    device.submit(run)


def note_mark(device: Device, task: Task, tag: int, time: int) -> None:
    model = task.model
    current = device.open.get(model)
    trailing = tag == MODEL_END and current is not None and current.looping
    index = device.finished[model] + (not trailing)
    device.tables.add("StepTrace", index, model, device.ticks(time), task.stream.id, task.id, tag)
    if tag in (MODEL_BEGIN, STEP_BEGIN):
        device.open[model] = Iteration(model, time, framework=tag == STEP_BEGIN)
    elif current is None or trailing:
        return
    elif tag in (MODEL_END, ITERATION_END, STEP_END):
        current.index, current.end = index, time
        device.finished[model] = index
        device.iterations.append(current)
        device.open[model] = Iteration(model, time, looping=True)
    else:
        current.marks[tag] = device.ticks(time)


def write_steps(device: Device) -> None:
    for table in ("step_trace_data", "all_reduce", "get_next"):
        device.tables.declare(table)
    ends: list[int] = []
    for rank, step in enumerate(sorted(device.iterations, key=lambda step: step.end), 1):
        start, end = device.ticks(step.start), device.ticks(step.end)
        forward, backward = step.marks.get(FORWARD, 0), step.marks.get(BACKWARD, 0)
        table, iter_id = ("StepTime", step.index) if step.framework else ("step_trace_data", rank)
        device.tables.add(table, step.index, step.model, start, end, iter_id)
        earlier = [other for other in ends if other < forward] if forward else []
        device.tables.add(
            "training_trace", device.id, step.model, step.index, forward, backward, end, end - start,
            backward - forward if forward and backward else 0, end - backward if backward else 0,
            forward - earlier[-1] if earlier else 0,
        )  # fmt: skip
        ends.append(end)
    for step in sorted(device.iterations, key=lambda step: step.model):
        end = device.ticks(step.end)
        for tag, time in step.marks.items():
            if tag == GET_NEXT:
                device.tables.add("get_next", step.model, step.index, time, step.marks[tag + 1])
            elif REDUCE <= tag < GET_NEXT and tag % 2 == 0:
                device.tables.add("all_reduce", device.id, step.model, step.index, end, time, step.marks[tag + 1])
