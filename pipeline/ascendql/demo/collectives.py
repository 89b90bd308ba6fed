"""Communication calls, which end at the same instant on all ranks."""

from __future__ import annotations

import random
from itertools import compress
from operator import itemgetter

from ascendql.demo.device import Device, Group, Stream, Task
from ascendql.demo.execution import GAP, LATENCY, log_cpu_case, log_task, tally
from ascendql.demo.hops import HOP_TYPES, Hop, bandwidths
from ascendql.demo.host import launch, launch_kernel, log_api
from ascendql.demo.kernels import CPU, CUBE, Kernel
from ascendql.demo.observer import Transfer, operators
from ascendql.demo.units import NA, U32, US, Row, Span, snap

Pair = tuple[int, int]
"""A sender and its receiver."""

SLOW_LINK_FACTOR = 3
OPERATORS = {
    "allReduce": operators("c10d::allreduce_", "HcclAllreduce"),
    "allGather": operators("c10d::_allgather_base_", "HcclAllgatherBase"),
    "broadcast": operators("c10d::broadcast_", "HcclBroadcast"),
    "send": operators("c10d::send", "HcclSend"),
    "receive": operators("c10d::recv_", "HcclRecv"),
}


def new_group(device: Device, name: str, algorithm: str, first_stream: int, next_id: int = 0) -> Group:
    key = str(random.Random(f"{device.settings.seed}/{name}").randrange(10**19, 2**64))
    if device.rank == device.capture.rank:
        device.host.add("GeHashInfo", key, name)
    planes = {plane: Stream(first_stream + plane, 0 if plane else next_id) for plane in range(9)}
    kfc_planes = {plane: Stream(first_stream + 10 + plane) for plane in range(9)}
    device.streams[first_stream] = planes[0]
    return Group(name, key, algorithm, planes, device.stream(first_stream + 9), kfc_planes)


def lay_out(device: Device, hops: list[Hop], start: int, ready: int) -> list[Span]:
    spans: list[Span] = []
    cursors = {0: start}
    slow_rank, drag = device.settings.slow_in("link"), 0
    for hop in hops:
        begin = cursors[hop.plane] if hop.plane in cursors else spans[0][1] + 280 * hop.plane
        end = begin + hop.duration
        if hop.link == "HCCS":
            end -= snap(hop.duration * device.own.uniform(0, 0.06))
            if slow_rank is not None:
                drag = hop.duration * (SLOW_LINK_FACTOR - 1)
                end += drag if device.rank == slow_rank else 0
        if hop.until is not None:
            end = max(end, ready + hop.until + (drag if hop.peer == U32 else 0))
        cursors[hop.plane] = end + 260
        spans.append((begin, end))
    return spans


def meet(
    device: Device, stream: Stream, launched: int, behind: int, hops: list[Hop], lead: int, pair: Pair | None = None
) -> tuple[Span, list[Span]]:
    """Run hops once the last rank has arrived, so that they end together on all ranks, or on the two of `pair`."""
    start = max(stream.free, launched + LATENCY)
    lateness = device.shared.uniform(0, 4 if device.settings.scenario == "bench" else 160) * US
    if device.meetings:
        last = device.meetings.last_arrival((stream.id, pair), 2 if pair else device.settings.ranks, device.rank, start)
    else:
        last = max(stream.pace, launched + behind + LATENCY) + snap(lateness)
    spans = lay_out(device, hops, start + lead, last + lead)
    end = max(end for _, end in spans) + lead
    stream.free = stream.pace = end + GAP
    return (start, end), spans


def issue(device: Device, name: str, hops: list[Hop], fused: bool) -> tuple[int, list[int]]:
    """Spend the host time of one call; return its connection id and the instant of each launch."""
    begin = device.now
    launches: list[int] = []
    for hop in hops[:1] if fused else hops:
        device.pause(1, 2)
        start = device.now
        device.pause(*((18, 30) if fused else (2, 4)))
        role = "slave" if hop.plane else "master"
        log_api(device, "communication", role, start, device.now, item="Launch_Ffts" if fused else hop.name)
        launches.append(start + snap(US * device.settings.host_scale))
    device.pause(1, 3)
    connection = log_api(device, "node", "launch", begin, device.now, item=name)
    return connection, launches


def collective(
    device: Device, group: Group, op: str, hops: list[Hop], size: int, fused: bool = False, kfc_connection: int = -1
) -> None:
    """Launch one call: a single FFTS+ task with a context per hop if `fused`, else a task per hop."""
    name, level0, ticks = f"hcom_{op}_", device.settings.level0, device.capture.ticks
    element, width = ("FP32", 4) if op == "allReduce" else ("BFP16", 2)
    begin = device.now
    with device.observer.within(*OPERATORS[op]):
        connection, launches = issue(device, name, hops, fused)
        device.observer.launched(OPERATORS[op][-1].name, (begin, device.now), connection)
    details = (0, 0, element, group.algorithm, size // width, group.hash)
    dynamic = int(device.model == U32)
    device.host.add(
        "HCCLOP", device.id, device.model, device.request, device.thread, name, "COMMUNICATION", NA if level0 else name,
        ticks(begin), ticks(device.now), NA if level0 else str(dynamic), connection, kfc_connection, *details,
    )  # fmt: skip
    device.pause(4, 10)
    if fused:
        parent = launch(device, group.streams[0], "FFTS_PLUS", (connection, launches[0]), range(len(hops)))
        members = [(parent, context, 1) for context in range(len(hops))]
    else:
        members = [
            (
                launch(device, group.streams[hop.plane], HOP_TYPES[hop.name][0], (connection, at)),
                U32,
                int(not hop.plane),
            )
            for hop, at in zip(hops, launches, strict=True)
        ]
    for hop, (task, context, master) in zip(hops, members, strict=True):
        if level0:
            head: Row = (NA, NA, -1, ticks(task.launched), -1)
            tail: Row = (U32, U32, NA, -1, NA, NA, NA, NA, device.thread, U32)
        else:
            head = (hop.name, group.hash, hop.plane, ticks(task.launched), hop.estimate)
            tail = (
                device.rank, hop.peer, hop.transport, hop.size, hop.data_type(element), hop.link, hop.notify_id,
                hop.rdma, device.thread, device.settings.ranks,
            )  # fmt: skip
        device.host.add(
            "HCCLTask", device.model, device.request, *head, task.stream.id, task.id, context, task.batch, device.id,
            master, *tail,
        )  # fmt: skip

    def derive(spans: list[Span]) -> None:
        rates = bandwidths(op, hops, spans)
        rows = [
            (
                U32, -1, f"{name}_{group.hash[-3:]}_{group.issued}_1", 0, hop.name, group.hash, ticks(begin),
                hop.plane, device.mono(start), end - start, dynamic, "COMMUNICATION", name, connection, master,
                task.stream.id, task.id, hop.estimate, device.rank, hop.peer, hop.transport, hop.size,
                hop.data_type(element), hop.link, rate, context, hop.notify_id, task.batch, hop.rdma,
                device.settings.ranks,
            )
            for hop, (task, context, master), (start, end), rate in zip(hops, members, spans, rates, strict=True)
        ]  # fmt: skip
        device.tables.rows["HCCLTaskSingleDevice"] += sorted(rows, key=itemgetter(8)) if fused else rows
        device.tables.add(
            "HCCLOpSingleDevice", U32, name, "COMMUNICATION", name, ticks(begin), *details, connection,
            device.settings.ranks,
        )  # fmt: skip
        group.issued += 1

    def run() -> None:
        pair = {"send": (device.rank, hops[0].peer), "receive": (hops[0].peer, device.rank)}.get(op)
        lead = 2 * US if fused else 0
        whole, spans = meet(device, group.streams[0], launches[-1], members[0][0].behind, hops, lead, pair)
        if fused:
            log_task(device, members[0][0], CUBE, whole)
        for hop, (task, context, _), span in zip(hops, members, spans, strict=True):
            log_task(device, task, HOP_TYPES[hop.name][2 if fused else 1], span, context)
        masters = [bool(master) for _, _, master in members]
        span = spans[0][0], spans[-1][1]
        device.observer.communicated(
            Transfer(name, name, group, hops, masters, span, element, size // width, connection)
        )
        if whole[0] >= device.begin:
            device.communication.append(span)
            device.op_times[name].append(span[1] - span[0])
        if device.settings.derived:
            derive(spans)

    device.submit(run)


def offload(device: Device, group: Group, op_type: str, name: str, hops: list[Hop], size: int, mc2: bool) -> int:
    """Run hops from an AI CPU kernel (KFC); they have no host task. Return the kernel's connection id."""
    kernel = Kernel(f"aclnn{op_type}", op_type, CPU, 0, 1, "", "")
    with device.observer.within(*operators(kernel.api)):
        task = launch_kernel(device, group.kfc_stream, kernel, name)
    ranks, kfc = device.settings.ranks, group.kfc_stream.id
    planes = ",".join(str(group.kfc_planes[plane].id) for plane in sorted({hop.plane for hop in hops}))
    device.host.add("Mc2CommInfo", group.hash, ranks, device.rank, device.rank, kfc, planes)
    whole, spans = meet(device, group.kfc_stream, task.launched, task.behind, hops, 14 * US)
    log_task(device, task, CPU, whole)
    log_cpu_case(device, task, whole, "plain")
    tally(device, kernel, whole, computing=False)
    device.observer.computed(kernel, name, [])
    for index, (hop, span) in enumerate(zip(hops, spans, strict=True)):
        stream = group.kfc_planes[hop.plane]
        member = Task(stream, stream.next_id, 0)
        stream.next_id += 1
        log_task(device, member, "C_CORE_SQE" if mc2 and not index else HOP_TYPES[hop.name][1], span)
        issued = device.mono(whole[0] + 10 * US + 100 * index)
        if not device.settings.level0:
            device.tables.add(
                "KfcInfo", issued, hop.name, op_type, group.hash, device.rank, hop.peer, ranks, 1, hop.plane, U32,
                hop.notify_id, "0", "DST", hop.estimate, "0", "0", hop.size, "SUM", hop.data_type("BFP16"),
                hop.link, hop.transport, hop.rdma, stream.id, member.id,
            )  # fmt: skip
        if not mc2 and index in (0, len(hops) - 1):
            device.tables.add("AicpuMasterStreamHcclTask", issued, kfc, task.id, stream.id, member.id, min(index, 1))
    if not mc2:
        device.tables.add(
            "DeviceHcclOpInfo", device.mono(whole[0] + 9 * US), 0, 0, "BFP16", group.algorithm, size // 2,
            group.hash, kfc, task.id, ranks, 0,
        )  # fmt: skip
    masters = [not hop.plane and (mc2 or index > 0) for index, hop in enumerate(hops)]
    own = list(compress(spans, masters))
    span = own[0][0], own[-1][1]
    device.communication.append(span)
    device.observer.communicated(
        Transfer(name, op_type, group, hops, masters, span, "BFP16", size // 2, task.connection)
    )
    return task.connection
