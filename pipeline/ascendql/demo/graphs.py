"""Static graphs, loaded once and replayed."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from ascendql.demo.device import Device, Group, Stream
from ascendql.demo.host import host_call, in_model, launch
from ascendql.demo.kernels import (
    BACKWARD_KERNELS,
    CPU_KERNELS,
    EMBEDDING,
    FORWARD_KERNELS,
    LOSS,
    NEXT_BATCH,
    OPTIMIZER,
    Kernel,
)
from ascendql.demo.patterns import blocking, mesh_op, message_size, ring_op
from ascendql.demo.steps import BACKWARD, FORWARD, GET_NEXT, ITERATION_END, MODEL_BEGIN, MODEL_END, REDUCE, mark
from ascendql.demo.units import TICK, Work
from ascendql.demo.work import log_wait, order, run_kernel, run_simple


class Graph(NamedTuple):
    model: int
    stream: Stream
    comm: Stream
    opening: list[Work]
    body: list[Work]
    closing: list[Work]


def load_graph(device: Device, model: int, name: str, layers: int, group: Group, training: bool) -> Graph:
    stream, comm = device.stream(100 + model), group.streams[0]
    numbers = count(1)
    device.host.add("ModelName", model, name)

    def node(scope: str, kernel: Kernel, case: str = "plain") -> None:
        run_kernel(device, stream, kernel, f"{scope}/{kernel.op_type}-op{next(numbers)}", case)

    with in_model(device, model, 0, "ModelLoad"):
        with device.record() as opening:
            mark(device, stream, MODEL_BEGIN)
        with device.record() as body:
            mark(device, stream, GET_NEXT)
            node("Default", NEXT_BATCH)
            mark(device, stream, GET_NEXT + 1)
            mark(device, stream, FORWARD)
            node("Default/embedding", EMBEDDING)
            node("Default/embedding", CPU_KERNELS[model], "plain" if training else "twice")
            for layer in range(layers):
                for kernel in FORWARD_KERNELS:
                    node(f"Default/network/layers.{layer}", kernel)
            node("Default/loss", LOSS)
            if training:
                for layer in range(layers):
                    for kernel in BACKWARD_KERNELS:
                        node(f"Gradients/network/layers.{layers - layer - 1}", kernel)
                    order(device, stream, comm)
                    mark(device, comm, REDUCE + 2 * layer)
                    mesh_op(device, group, "allReduce", message_size(device, 24, 56))
                    mark(device, comm, REDUCE + 2 * layer + 1)
                node("Gradients/embedding", BACKWARD_KERNELS[0])
                mark(device, stream, BACKWARD)
                order(device, comm, stream)
                node("Default/optimizer", OPTIMIZER)
                mark(device, stream, ITERATION_END)
            else:
                with blocking(device, stream, comm):
                    ring_op(device, group, message_size(device, 1, 2))
        with device.record() as closing:
            mark(device, stream, MODEL_END)
    return Graph(model, stream, comm, opening, body, closing)


def execute(device: Device, graph: Graph, loops: int = 1) -> None:
    with in_model(device, graph.model, device.finished[graph.model] + 1, "ModelExecute"):
        run_simple(device, device.main, "MODEL_EXECUTE", "PLACE_HOLDER_SQE", TICK, "aclmdlExecuteAsync", "ModelExecute")
        task = launch(device, device.main, "NOTIFY_WAIT", host_call(device, "aclrtWaitAndResetNotify", "NotifyWait"))
    graph.stream.follow(device.main)
    graph.comm.follow(device.main)
    for work in [*graph.opening, *graph.body * loops, *graph.closing]:
        work()
    log_wait(device, task, "NOTIFY_WAIT_SQE", graph.stream)
