"""The programs that can be simulated."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ascendql.demo.collectives import new_group
from ascendql.demo.device import Device
from ascendql.demo.graphs import execute, load_graph
from ascendql.demo.host import recreate, synchronize
from ascendql.demo.kernels import EMBEDDING, FORWARD_KERNELS, LOSS
from ascendql.demo.patterns import (
    blocking,
    load_batch,
    message_size,
    ring_op,
    start_profiling,
    stop_profiling,
)
from ascendql.demo.steps import MODEL_BEGIN, MODEL_END, mark
from ascendql.demo.training import train
from ascendql.demo.units import MS
from ascendql.demo.work import order, run_kernel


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

    @property
    def eager(self) -> bool:
        """Whether it is one PyTorch process that launches operator by operator on one device."""
        return self.program is train and self.devices == 1


SCENARIOS = {
    "train": Scenario(train, 450),
    "graph": Scenario(graph, 400, device_mhz="49.999001"),
    "mixed": Scenario(mixed, 250, ranks=3, device_mhz="49.999001", host_mhz=""),
    "level0": Scenario(train, 450),
    "two-devices": Scenario(train, 280, ranks=2, devices=2),
    "bench": Scenario(train, 100_000),
}
