"""The programs that can be simulated."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ascendql.demo.collectives import new_group
from ascendql.demo.device import Device
from ascendql.demo.graphs import execute, load_graph
from ascendql.demo.host import recreate, synchronize
from ascendql.demo.kernels import BACKWARD_KERNELS, CPU_KERNELS, EMBEDDING, FORWARD_KERNELS, LOSS, OPTIMIZER
from ascendql.demo.patterns import (
    blocking,
    exchange,
    expanded_broadcast,
    load_batch,
    matmul_all_reduce,
    mesh_op,
    message_size,
    ring_op,
    start_profiling,
    stop_profiling,
)
from ascendql.demo.steps import MODEL_BEGIN, MODEL_END, STEP_BEGIN, STEP_END, mark
from ascendql.demo.units import MS, US
from ascendql.demo.work import order, run_kernel, run_simple


def train(device: Device) -> None:
    settings, main = device.settings, device.main
    mesh = new_group(device, "group_name_1", "MESH-RING", 10, 65536 - device.shared.randrange(20, 40))
    ring = new_group(device, "192.0.2.10%eth0_60000_0_1783000000000000", "RING-RING", 40)
    mesh_tasks = 3 * min(settings.ranks, 8)
    per_layer, per_step = 16 + mesh_tasks, 52 + mesh_tasks
    layers = min(24, max(1, round((settings.tasks / 4 - per_step) / per_layer)))
    steps = max(4, round(settings.tasks / (per_step + layers * per_layer)))

    def warm_up() -> None:
        run_kernel(device, device.side, CPU_KERNELS[-1])
        run_kernel(device, main, FORWARD_KERNELS[1])
        mesh_op(device, mesh, "allReduce", message_size(device, 1, 2))

    start_profiling(device, None if settings.scenario == "bench" else warm_up)
    for step in range(1, steps + 1):
        mark(device, main, STEP_BEGIN)
        device.pause(150, 700)
        if step == 1:
            expanded_broadcast(device, ring)
        load_batch(device, step)
        run_simple(device, main, "MEMCPY_ASYNC", "SDMA_SQE", 7 * US, "aclrtMemcpyAsync", "MemcpyAsync")
        run_kernel(device, main, EMBEDDING)
        order(device, device.side, main)
        with blocking(device, main, mesh.streams[0]):
            mesh_op(device, mesh, "allGather", message_size(device, 8, 16))
        for kernel in FORWARD_KERNELS * layers:
            run_kernel(device, main, kernel)
        if step == 2:
            matmul_all_reduce(device, mesh)
        with blocking(device, main, ring.streams[0]):
            exchange(device, ring)
        run_kernel(device, main, LOSS)
        synchronize(device)
        device.pause(100, 500)
        for _ in range(layers):
            for kernel in BACKWARD_KERNELS:
                run_kernel(device, main, kernel)
            order(device, main, mesh.streams[0])
            mesh_op(device, mesh, "allReduce", message_size(device, 24, 56))
        run_kernel(device, main, BACKWARD_KERNELS[0])
        order(device, mesh.streams[0], main)
        run_kernel(device, main, OPTIMIZER)
        with blocking(device, main, ring.streams[0]):
            ring_op(device, ring, device.shared.randrange(2, 24) * 65536)
        synchronize(device)
        mark(device, main, STEP_END)
        recreate(device, device.side)
        device.pause(60, 300)
        device.flush()
    stop_profiling(device)


def graph(device: Device) -> None:
    layers = max(1, min(24, round((device.settings.tasks - 150) / 145)))
    device.now = -200 * MS
    training = load_graph(
        device, 1, "train_graph", layers, new_group(device, "hccl_world_group", "MESH-RING", 110), True
    )
    scoring = load_graph(device, 2, "eval_graph", layers, new_group(device, "eval_group", "RING-RING", 140), False)
    start_profiling(device)
    rounds = max(1, round(device.settings.tasks / (150 + 145 * layers)))
    for model, loops in [
        (training, 1),
        (scoring, 1),
        (training, 1),
        (scoring, 1),
        (training, 2),
        (scoring, 1),
    ] * rounds:
        execute(device, model, loops)
        synchronize(device)
        device.pause(200, 900)
        device.flush()
    stop_profiling(device)


def mixed(device: Device) -> None:
    main = device.main
    device.now = -200 * MS
    nested = load_graph(device, 1, "backbone", 1, new_group(device, "hccl_world_group", "MESH-RING", 110), True)
    ring = new_group(device, "group_name_1", "RING-RING", 40)
    start_profiling(device)
    for step in range(1, max(3, round(device.settings.tasks / 85)) + 1):
        mark(device, main, MODEL_BEGIN)
        load_batch(device, step)
        run_kernel(device, main, EMBEDDING)
        order(device, device.side, main)
        execute(device, nested)
        for kernel in (*FORWARD_KERNELS[:4], LOSS):
            run_kernel(device, main, kernel)
        with blocking(device, main, ring.streams[0]):
            ring_op(device, ring, message_size(device, 1, 3))
        mark(device, main, MODEL_END)
        synchronize(device)
        recreate(device, device.side)
        device.pause(200, 900)
        device.flush()
    stop_profiling(device)


class Scenario(NamedTuple):
    program: Callable[[Device], None]
    tasks: int
    ranks: int = 4
    devices: int = 1
    device_mhz: str = "50"
    host_mhz: str = "100.000000"


SCENARIOS = {
    "train": Scenario(train, 450),
    "graph": Scenario(graph, 400, device_mhz="49.999001"),
    "mixed": Scenario(mixed, 250, ranks=3, device_mhz="49.999001", host_mhz=""),
    "level0": Scenario(train, 450),
    "two-devices": Scenario(train, 280, ranks=2, devices=2),
    "bench": Scenario(train, 100_000),
}
