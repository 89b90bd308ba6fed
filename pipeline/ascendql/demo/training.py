"""Data-parallel training of a transformer, operator by operator."""

from __future__ import annotations

from ascendql.demo.collectives import new_group
from ascendql.demo.device import Device, Group
from ascendql.demo.host import recreate, synchronize
from ascendql.demo.kernels import BACKWARD_KERNELS, CPU_KERNELS, EMBEDDING, FORWARD_KERNELS, LOSS, OPTIMIZER
from ascendql.demo.observer import Scope, operators
from ascendql.demo.patterns import (
    blocking,
    exchange,
    expanded_broadcast,
    load_batch,
    matmul_all_reduce,
    mesh_op,
    message_size,
    ring_op,
    scaled_size,
    start_profiling,
    stop_profiling,
)
from ascendql.demo.settings import Settings
from ascendql.demo.steps import STEP_BEGIN, STEP_END, mark
from ascendql.demo.units import US
from ascendql.demo.work import order, run_kernel, run_simple

MESH_GROUP = "group_name_1"
RING_GROUP = "192.0.2.10%eth0_60000_0_1783000000000000"
DATA_LOADER = "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__"


def layers_and_steps(settings: Settings) -> tuple[int, int]:
    """The size of model and run that comes closest to the wanted number of tasks."""
    mesh_tasks = 3 * min(settings.ranks, 8)
    per_layer, per_step = 16 + mesh_tasks, 52 + mesh_tasks
    layers = min(24, max(1, round((settings.tasks / 4 - per_step) / per_layer)))
    return layers, max(4, round(settings.tasks / (per_step + layers * per_layer)))


def train(device: Device) -> None:
    main, within = device.main, device.observer.within
    mesh = new_group(device, MESH_GROUP, "MESH-RING", 10, 65536 - device.shared.randrange(20, 40))
    ring = new_group(device, RING_GROUP, "RING-RING", 40)
    layers, steps = layers_and_steps(device.settings)

    def warm_up() -> None:
        run_kernel(device, device.side, CPU_KERNELS[-1])
        run_kernel(device, main, FORWARD_KERNELS[1])
        mesh_op(device, mesh, "allReduce", message_size(device, 1, 2))

    start_profiling(device, None if device.settings.scenario == "bench" else warm_up)
    for step in range(1, steps + 1):
        with within(Scope("step", str(step)), Scope("frame", "train.py(112): train_step"), Scope("mstx", "train_step")):
            mark(device, main, STEP_BEGIN)
            prepare(device, ring, step)
            forward(device, mesh, ring, layers, step)
            wait_for_device(device)
            between_passes(device, step)
            backward(device, mesh, layers)
            update(device, ring)
            wait_for_device(device)
            mark(device, main, STEP_END)
            recreate(device, device.side)
            device.pause(60, 300)
        device.flush()
    stop_profiling(device)


def wait_for_device(device: Device) -> None:
    with device.observer.within(Scope("frame", "torch_npu/npu/utils.py(34): synchronize")):
        synchronize(device)


def prepare(device: Device, ring: Group, step: int) -> None:
    within = device.observer.within
    with within(Scope("frame", "torch/utils/data/dataloader.py(728): __next__"), *operators(DATA_LOADER)):
        device.pause(150, 700)
    if step == 1:
        expanded_broadcast(device, ring)
    with within(Scope("frame", "data.py(57): prepare_batch")):
        load_batch(device, step)
        with within(*operators("aten::to", "aten::_to_copy", "aten::copy_", "acl_memcpy_host_to_device")):
            run_simple(device, device.main, "MEMCPY_ASYNC", "SDMA_SQE", 7 * US, "aclrtMemcpyAsync", "MemcpyAsync")


def forward(device: Device, mesh: Group, ring: Group, layers: int, step: int) -> None:
    main, within = device.main, device.observer.within
    with within(*operators("forward_pass"), Scope("mstx", "forward"), Scope("module", "Transformer")):
        run_kernel(device, main, EMBEDDING)
        order(device, device.side, main)
        with blocking(device, main, mesh.streams[0]):
            mesh_op(device, mesh, "allGather", message_size(device, 8, 16))
        for _ in range(layers):
            with within(Scope("module", "Block")):
                for kernel in FORWARD_KERNELS:
                    run_kernel(device, main, kernel)
        if step == 2:
            matmul_all_reduce(device, mesh)
        with blocking(device, main, ring.streams[0]):
            exchange(device, ring)
        run_kernel(device, main, LOSS)


def between_passes(device: Device, step: int) -> None:
    """Python alone is busy. It collects garbage briefly in step 2, and for long where a rank stalls."""
    stall = device.settings.stall
    collecting = step == 2 or stall == (device.rank, step)
    with device.observer.within(*[Scope("gc")] * collecting):
        device.pause(100, 500)
        if stall and stall[1] == step:
            device.delay(stall[0], device.settings.stall_ns)


def backward(device: Device, mesh: Group, layers: int) -> None:
    main = device.main
    with device.observer.within(
        *operators("backward_pass"), Scope("frame", "torch/_tensor.py(592): backward"), Scope("backward")
    ):
        for _ in range(layers):
            for kernel in BACKWARD_KERNELS:
                run_kernel(device, main, kernel)
            order(device, main, mesh.streams[0])
            mesh_op(device, mesh, "allReduce", message_size(device, 24, 56))
        run_kernel(device, main, BACKWARD_KERNELS[0])
        order(device, mesh.streams[0], main)


def update(device: Device, ring: Group) -> None:
    within = device.observer.within
    with within(Scope("frame", "torch/optim/optimizer.py(465): wrapper"), *operators("Optimizer.step#AdamW.step")):
        run_kernel(device, device.main, OPTIMIZER)
    with within(Scope("frame", "train.py(74): reduce_metrics")), blocking(device, device.main, ring.streams[0]):
        ring_op(device, ring, scaled_size(device, device.shared.randrange(2, 24)))
