"""The host side: calls that take time and put tasks on streams."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ascendql.demo.device import Device, Stream, Task
from ascendql.demo.execution import LATENCY
from ascendql.demo.kernels import CPU, HOST_TYPES, MIX_CUBE, MIX_VECTOR, Kernel, tensors
from ascendql.demo.observer import Call
from ascendql.demo.units import NA, U32, US, Row, snap

DESTROYED = 65535


def log_api(device: Device, level: str, kind: str, start: int, end: int, name: str = "0", item: str = "0") -> int:
    connection = next(device.capture.connection_ids)
    if level != "runtime" or not device.settings.level0:
        ticks = device.capture.ticks
        device.host.add("ApiData", kind, name, level, device.thread, item, ticks(start), ticks(end), connection)
        device.observer.called(Call(level, kind, name, item, start, end, connection))
    return connection


def host_call(device: Device, acl: str, runtime: str, node: str | None = None) -> tuple[int, int]:
    """Spend host time on one launch; return its connection id and instant."""
    start = device.now
    device.pause(*((14, 42) if node else (5, 11)))
    end, quarter = device.now, snap((device.now - start) / 4)
    device.pause(2, 9)
    connection = log_api(device, "runtime", runtime, start + 2 * quarter, end - quarter)
    if node:
        connection = log_api(device, "node", "launch", start + quarter, end - 400, item=node)
    if device.model == U32 or device.request:
        outer = log_api(device, "acl", "ACL_NN" if node else "ACL_RTS", start, end, name=acl)
        connection = connection if node else outer
    device.observer.launched(acl, (start, end), connection)
    return connection, start + 2 * quarter + 400


def launch(
    device: Device,
    stream: Stream,
    host_type: str,
    call: tuple[int, int],
    contexts: Iterable[int] = (),
    kernel: str = NA,
) -> Task:
    connection, launched = call
    stamp = device.capture.ticks(launched)
    flip = None
    if stream.next_id > 65535:
        stream.next_id, stream.batch, stream.flip_due = 0, stream.batch + 1, True
    if stream.flip_due and stream.next_id == stream.flip_id:
        flip, stream.next_id, stream.flip_due = stream.next_id, stream.next_id + 1, False
        device.host.add("HostTaskFlip", stream.id, stamp - 10, flip, stream.batch)
    task = Task(
        stream, stream.next_id, stream.batch, device.model, host_type, connection, launched, flip, behind=device.behind
    )
    stream.next_id += 1
    for context in (*contexts, U32):
        device.host.add(
            "HostTask", device.model, device.request, stream.id, task.id, str(context), task.batch, host_type,
            kernel, device.id, stamp, connection, device.thread,
        )  # fmt: skip
    if device.recording is not None:
        device.recorded.append(task)
    return task


def launch_kernel(device: Device, stream: Stream, kernel: Kernel, name: str) -> Task:
    mixed = kernel.core in (MIX_CUBE, MIX_VECTOR)
    runtime = {CPU: "CpuKernelLaunchExWithArgs", MIX_VECTOR: "FftsPlusTaskLaunch"}
    call = host_call(device, kernel.api, runtime.get(kernel.core, "KernelLaunchWithHandle"), name)
    binary = NA if kernel.core in runtime else f"{kernel.op_type}_{kernel.data_type.lower()}_high_performance_0"
    task = launch(device, stream, HOST_TYPES[kernel.core], call, (0,) if mixed else (), binary)
    if device.settings.level0:
        kind: Row = (0, 0, NA, NA, NA)
        shapes: Row = (0, *[NA] * 6)
    else:
        kind = (kernel.blocks, kernel.mix_blocks, "1" if device.model == U32 else "0", kernel.core, kernel.op_type)
        number = sum(side.count(";") + 1 for side in (kernel.inputs, kernel.outputs) if side)
        shapes = (number, *tensors(kernel.inputs, kernel.data_type), *tensors(kernel.outputs, kernel.data_type))
    device.host.add(
        "TaskInfo", device.model, name, stream.id, task.id, *kind, device.request, device.thread,
        device.capture.ticks(task.launched), task.batch, *shapes, device.id, 0 if mixed else U32,
        NA if device.settings.level0 else "NO", NA, NA, NA,
    )  # fmt: skip
    return task


@contextmanager
def in_model(device: Device, model: int, request: int, kind: str) -> Iterator[None]:
    start = device.now
    device.model, device.request = model, request
    device.pause(20, 40)
    yield
    log_api(device, "model", kind, start, device.now, item=str(model))
    device.model, device.request = U32, -1
    device.pause(5, 10)


def synchronize(device: Device) -> None:
    start = device.now
    device.now = max(start + device.behind, *(stream.pace for stream in device.streams.values())) + 12 * US
    device.lags.clear()
    log_api(device, "runtime", "DeviceSynchronize", start + US, device.now - US)
    log_api(device, "acl", "ACL_RTS", start, device.now, name="aclrtSynchronizeDevice")
    device.pause(3, 8)


def recreate(device: Device, stream: Stream) -> None:
    """Destroy an idle stream and take its id again: task ids restart in the next batch."""
    _, launched = host_call(device, "aclrtDestroyStream", "StreamDestroy")
    device.host.add("HostTaskFlip", stream.id, device.capture.ticks(launched), DESTROYED, DESTROYED)
    device.tables.add("DeviceTaskFlip", stream.id, device.mono(launched + LATENCY), DESTROYED, DESTROYED)
    stream.next_id, stream.batch = 0, stream.batch + 1
    host_call(device, "aclrtCreateStream", "StreamCreate")
