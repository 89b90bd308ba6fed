"""The pieces from which the scenarios are built."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ascendql.demo.collectives import collective, offload
from ascendql.demo.device import Device, Group, Stream
from ascendql.demo.hops import Hop, mesh_plan, pair_plan, ring_plan, wait
from ascendql.demo.host import launch, recreate, synchronize
from ascendql.demo.kernels import CPU_KERNELS, EMBEDDING, FUSED, NEXT_BATCH
from ascendql.demo.units import MS, U32, US, Work
from ascendql.demo.work import order, run_kernel, switch_profiling


def message_size(device: Device, low_mb: int, high_mb: int) -> int:
    return scaled_size(device, device.shared.randrange(low_mb * 16, high_mb * 16))


def scaled_size(device: Device, blocks: int) -> int:
    """The bytes of a message that has so many blocks of 64 KiB at `message_scale` 1."""
    return round(blocks * 16 * device.settings.message_scale) * 4096


def mesh_hops(device: Device, size: int, transfer: str) -> list[Hop]:
    return mesh_plan(device.rank, device.settings.ranks, size, transfer, device.settings.link_scale.get("HCCS", 1))


def mesh_op(device: Device, group: Group, op: str, size: int) -> None:
    reducing = op == "allReduce"
    hops = mesh_hops(device, size, "Reduce_Inline" if reducing else "Memcpy")
    collective(device, group, op, hops, size, fused=reducing)


def ring_op(device: Device, group: Group, size: int) -> None:
    hops = ring_plan(device.rank, device.settings.ranks, size, device.settings.link_scale.get("ROCE", 1))
    collective(device, group, "allReduce", hops, size)


@contextmanager
def blocking(device: Device, stream: Stream, other: Stream) -> Iterator[None]:
    order(device, stream, other)
    yield
    order(device, other, stream)


def exchange(device: Device, group: Group) -> None:
    size = message_size(device, 2, 6)
    for sending in (device.rank % 2 == 0, device.rank % 2 == 1):
        peer = (device.rank + (1 if sending else -1)) % device.settings.ranks
        hops = pair_plan(peer, size, sending, device.settings.link_scale.get("ROCE", 1))
        collective(device, group, "send" if sending else "receive", hops, size)


def expanded_broadcast(device: Device, group: Group) -> None:
    size = message_size(device, 4, 8)
    hops = [wait(0, U32, 2 * US), *mesh_hops(device, size, "Memcpy")]
    order(device, device.main, group.kfc_stream)
    connection = offload(device, group, "hcom_broadcast_", "broadcastAicpuKernel", hops, size, mc2=False)
    done = max(hop.until or 0 for hop in hops) + 200 * US
    with blocking(device, device.main, group.streams[0]):
        control = [Hop("Notify_Record", 0, U32, 700), wait(0, U32, done)]
        collective(device, group, "broadcast", control, size, kfc_connection=connection)


def matmul_all_reduce(device: Device, group: Group) -> None:
    size = message_size(device, 14, 18)
    hops = [wait(0, U32, 2 * US), *mesh_hops(device, size, "Reduce_Inline")]
    with blocking(device, device.main, group.kfc_stream):
        offload(device, group, FUSED.op_type, "MatmulAllReduceMc2AicpuKernel", hops, size, mc2=True)
        run_kernel(device, device.main, FUSED)


def load_batch(device: Device, step: int) -> None:
    """AI CPU work whose task ids repeat every step under other names, with one odd record in most steps."""
    cases = ["plain"] * 2
    cases[step % 2] = ("twice", "late", "bound", "lost")[(step - 1) % 4]
    run_kernel(device, device.side, NEXT_BATCH)
    for position, case in enumerate(cases):
        run_kernel(device, device.side, CPU_KERNELS[(2 * step + position) % len(CPU_KERNELS)], case=case)


def start_profiling(device: Device, warm_up: Work | None = None) -> None:
    device.now = -9 * MS
    switch_profiling(device, "PROFILING_ENABLE")
    if warm_up:
        warm_up()
        synchronize(device)
        recreate(device, device.side)
    device.now = max(device.now, 2 * MS)
    if device.settings.late_start is not None:
        device.delay(device.settings.late_start, device.settings.late_start_ns)


def stop_profiling(device: Device) -> None:
    """End the collection, then launch a few tasks that the device never reports."""
    while device.main.flip_due:
        order(device, device.main, device.side)
    synchronize(device)
    switch_profiling(device, "PROFILING_DISABLE")
    with device.record():
        launch(device, device.control, "DEVICE_RINGBUFFER_CONTROL", (-1, device.now))
        run_kernel(device, device.side, CPU_KERNELS[0])
        run_kernel(device, device.main, EMBEDDING)
        order(device, device.main, device.side)
