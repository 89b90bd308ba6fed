"""Kernels, copies and events, from launch to execution."""

from __future__ import annotations

from ascendql.demo.device import Device, Stream, Task
from ascendql.demo.execution import GAP, log_counters, log_cpu_case, log_task, occupy, tally
from ascendql.demo.host import host_call, launch, launch_kernel
from ascendql.demo.kernels import CPU, CUBE, MIX_CUBE, MIX_VECTOR, NEXT_BATCH, Kernel
from ascendql.demo.units import MS, TICK, U32, US, snap

SLOW_FACTOR = 1.35
SLOW_LAUNCH = 450 * US
JITTER = 0.02


def run_kernel(device: Device, stream: Stream, kernel: Kernel, name: str | None = None, case: str = "plain") -> None:
    settings = device.settings
    name = name or f"{kernel.api}_{kernel.op_type}_{kernel.op_type}"
    with device.observer.operator(kernel):
        if (slow_host := settings.slow_in("host")) is not None:
            device.delay(slow_host, SLOW_LAUNCH)
        task = launch_kernel(device, stream, kernel, name)
    slow_rank = settings.slow_in("compute")

    def run() -> None:
        nominal = (
            kernel.micros * US * device.shared.uniform(0.93, 1.07) * settings.scale_of(kernel.op_type, device.rank)
        )
        slowest = snap(nominal * (1 + JITTER if slow_rank is None else SLOW_FACTOR))
        own = snap(nominal * device.own.uniform(1 - JITTER, 1 + JITTER))
        if settings.true_meetings:
            own = slowest = snap(own * SLOW_FACTOR) if device.rank == slow_rank else own
        span = occupy(device, task, slowest if device.rank == slow_rank else own, slowest)
        while case == "bound" and device.mono(span[1]) / MS * 1000.0 * 1000.0 != device.mono(span[1]):
            span = span[0], span[1] - TICK
        log_task(device, task, CPU if kernel.core == CPU else CUBE, span)
        context = 0 if kernel.core in (MIX_CUBE, MIX_VECTOR) else U32
        if context == 0:
            span = span[0] + 1200, span[1] - 800
            log_task(device, task, kernel.core, span, context)
        tally(device, kernel, span)
        counters: list[float] = []
        if kernel.core == CPU:
            log_cpu_case(device, task, span, case)
        elif not settings.level0:
            counters = log_counters(device, task, kernel, span, context)
        device.observer.computed(kernel, name, counters)
        if kernel is NEXT_BATCH:
            began, waited = device.wall(span[0]) // US + 11, device.own.randrange(4, 90)
            device.tables.add(
                "DataQueue", "GetNext_dequeue_wait", device.own.randrange(5), began, began + waited, waited
            )

    device.submit(run)


def run_simple(
    device: Device, stream: Stream, host_type: str, kind: str, duration: int, acl: str, runtime: str
) -> None:
    task = launch(device, stream, host_type, host_call(device, acl, runtime))
    device.submit(lambda: log_task(device, task, kind, occupy(device, task, duration)))


def switch_profiling(device: Device, host_type: str) -> None:
    task = launch(device, device.control, host_type, (-1, device.now))
    log_task(device, task, "PLACE_HOLDER_SQE", occupy(device, task, TICK if host_type == "PROFILING_ENABLE" else 0))
    device.pause(40, 80)


def log_wait(device: Device, task: Task, kind: str, source: Stream) -> None:
    start, end = occupy(device, task, TICK)
    task.stream.follow(source)
    log_task(device, task, kind, (start, max(end, source.free - GAP)))


def order(device: Device, source: Stream, target: Stream) -> None:
    """Make `target` wait for everything queued on `source`."""
    run_simple(device, source, "EVENT_RECORD", "EVENT_RECORD_SQE", TICK, "aclrtRecordEvent", "EventRecord")
    task = launch(device, target, "EVENT_WAIT", host_call(device, "aclrtStreamWaitEvent", "StreamWaitEvent"))
    device.submit(lambda: log_wait(device, task, "EVENT_WAIT_SQE", source))
