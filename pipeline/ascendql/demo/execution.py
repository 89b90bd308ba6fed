"""The device side: when a task runs, and the records that it leaves."""

from __future__ import annotations

from ascendql.demo.device import Device, Task
from ascendql.demo.kernels import CUBE, MIX_CUBE, MIX_VECTOR, VECTOR, Kernel
from ascendql.demo.units import CORE_MHZ, MS, TICK, U32, US, Span, snap

GAP = 40
LATENCY = 6 * US


CUBE_RATIOS = (0.82, 0.21, 0.47, 0.74, 0.09)
VECTOR_RATIOS = (0.44, 0.0, 0.13, 0.0, 0.68, 0.27)


def occupy(device: Device, task: Task, duration: int, slowest: int | None = None) -> Span:
    stream, earliest = task.stream, task.launched + LATENCY
    start = max(stream.free, earliest)
    stream.free = start + duration + GAP
    stream.pace = max(stream.pace, earliest + task.behind) + (duration if slowest is None else slowest) + GAP
    return start, start + duration


def log_task(device: Device, task: Task, kind: str, span: Span, context: int = U32) -> None:
    start, end = device.mono(span[0]), device.mono(span[1])
    stream = task.stream.id
    if context == U32:
        device.tables.add("AcsqTask", stream, task.id, 0, kind, start, end, end - start)
        if task.flip is not None:
            device.tables.add("DeviceTaskFlip", stream, device.mono(span[0] - TICK), task.flip, task.batch)
    else:
        device.tables.add("FftsLog", stream, task.id, context, "0", kind, "FFTS+", "100010", start)
        device.tables.add("FftsLog", stream, task.id, context, "0", kind, "FFTS+", "100011", end)
        device.tables.add("SubtaskTime", context, task.id, stream, kind, "FFTS+", start, end, end - start, 0)
    if device.settings.derived:
        device.tables.add(
            "AscendTask", task.model, -1, stream, task.id, context, task.batch, start, end - start,
            task.host_type, kind, task.connection,
        )  # fmt: skip
    device.observer.executed(task, kind, span, context)
    task.ran = True
    device.totals["executions"] += 1
    if span[0] >= device.begin and not task.host_type.startswith("PROFILING_"):
        first, last = device.extent or span
        device.extent = min(first, span[0]), max(last, span[1])


def tally(device: Device, kernel: Kernel, span: Span, computing: bool = True) -> None:
    if span[0] >= device.begin:
        device.by_core[kernel.core] += span[1] - span[0]
        device.by_op[kernel.op_type] += span[1] - span[0]
        if computing:
            device.compute.append(span)


def log_counters(device: Device, task: Task, kernel: Kernel, span: Span, context: int) -> list[float]:
    load = device.noise.uniform(0.86, 0.98)
    busy = round((span[1] - span[0]) / US * load, 2)
    row: list[float] = []
    for ratios, used, blocks in (
        (CUBE_RATIOS, kernel.core in (CUBE, MIX_CUBE), kernel.blocks),
        (VECTOR_RATIOS, kernel.core != CUBE, kernel.blocks * (2 if kernel.core == MIX_CUBE else 1)),
    ):
        if not used:
            row += [0] * (2 * len(ratios) + 3)
            continue
        row += [busy, int(busy * CORE_MHZ * blocks)]
        for ratio in ratios:
            row += [busy * ratio * load, ratio * load]
        row.append((1 - load) / 9)
    device.tables.add(
        "MetricSummary", *row, task.id, task.stream.id, context, 0, device.mono(span[0]), device.mono(span[1]),
        4 if context == 0 else 1, int(kernel.core in (VECTOR, MIX_VECTOR)), task.batch,
    )  # fmt: skip
    return row


def log_cpu(device: Device, task: Task, start: int, end: int) -> None:
    began, ended = device.mono(start) / MS, device.mono(end) / MS
    micros = (end - start) // US
    copy, dispatch = device.own.randrange(1, 6), device.own.randrange(8, 30)
    device.tables.add(
        "AiCpuData", task.stream.id, task.id, began, ended, "", max(micros - copy - 2, 1) / 1000, copy / 1000,
        ended - began, dispatch / 1000, (micros + dispatch + 6) / 1000,
    )  # fmt: skip


def log_cpu_case(device: Device, task: Task, span: Span, case: str) -> None:
    start, end = span
    middle = snap((start + end) / 2)
    records = {
        "plain": [(start + 9 * US, end - 4 * US)],
        "twice": [(start + 9 * US, middle), (middle + 2 * US, end - 4 * US)],
        "late": [(start + 9 * US, end + 3 * US)],
        "bound": [(start + 9 * US, end)],
        "lost": [],
    }
    for began, ended in records[case]:
        log_cpu(device, task, began, ended)
