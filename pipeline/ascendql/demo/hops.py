"""How each collective breaks down into communication tasks."""

from __future__ import annotations

from typing import NamedTuple

from ascendql.demo.units import TICK, U32, US, Span, snap

PAYLOAD = "RDMA_SEND_PAYLOAD"


class Hop(NamedTuple):
    """One communication task. A wait ends no sooner than `until` after the last rank has arrived."""

    name: str
    plane: int
    peer: int
    duration: int
    size: int = 0
    transport: str = "SDMA"
    link: str = "INVALID_TYPE"
    rdma: str = "INVALID_TYPE"
    until: int | None = None

    @property
    def estimate(self) -> float:
        fixed = {"Memcpy": 1.5, "Reduce_Inline": 0.6, "Notify_Record": 1.0, "Notify_Wait": 0.02, "RDMASend": 7.0}
        return fixed[self.name] + self.size / (12_000 if self.transport == "RDMA" else 19_300)

    @property
    def notify_id(self) -> str:
        if self.name == "Memcpy" or self.rdma == PAYLOAD:
            return "18446744073709551615"
        if self.name == "Reduce_Inline":
            return "0"
        return str((0 if self.name == "Notify_Wait" else self.peer << 32) + 56 + 4 * self.plane)

    def data_type(self, element: str) -> str:
        return element if self.name == "Reduce_Inline" else "INVALID_TYPE"


HOP_TYPES = {
    "Memcpy": ("MEMCPY_ASYNC", "SDMA_SQE", "SDMA"),
    "Reduce_Inline": ("REDUCE_ASYNC_V2", "SDMA_SQE", "SDMA"),
    "Notify_Record": ("NOTIFY_RECORD", "NOTIFY_RECORD_SQE", "Write Value"),
    "Notify_Wait": ("NOTIFY_WAIT", "NOTIFY_WAIT_SQE", "Notify Wait"),
    "RDMASend": ("RDMA_DB_SEND", "WRITE_VALUE_SQE", "Write Value"),
}


def local_copy(rank: int, size: int, name: str = "Memcpy", plane: int = 0) -> Hop:
    return Hop(name, plane, rank if name == "Memcpy" else U32, snap(600 + size / 600), size, link="ON_CHIP")


def wait(plane: int, peer: int, until: int) -> Hop:
    return Hop("Notify_Wait", plane, peer, TICK, transport="LOCAL", until=snap(until))


def rdma_notify(peer: int) -> Hop:
    return Hop("RDMASend", 0, peer, 320, 4, "RDMA", "ROCE", "RDMA_SEND_NOTIFY")


def rdma_payload(peer: int, size: int) -> Hop:
    return Hop("RDMASend", 0, peer, 340, size, "RDMA", "ROCE", PAYLOAD)


def mesh_plan(rank: int, ranks: int, size: int, transfer: str, link_scale: float = 1) -> list[Hop]:
    """Exchange a share with each peer over HCCS, one plane per peer, with a gap before the last plane."""
    peers = [(rank + offset) % ranks for offset in range(1, min(ranks, 8))]
    share = size // ranks
    copy = local_copy(rank, share)
    meet, duration = copy.duration + 8 * US, snap(1500 + share * link_scale / 18.5)
    hops = [copy]
    for index, peer in enumerate(peers):
        plane = index + 1 if 0 < index == len(peers) - 1 else index
        hops += [
            Hop("Notify_Record", plane, peer, 700),
            wait(plane, peer, meet),
            Hop(transfer, plane, peer, duration, share, link="HCCS"),
        ]
    return [*hops, wait(0, U32, meet + duration + 3 * US), copy]


def ring_plan(rank: int, ranks: int, size: int, link_scale: float = 1) -> list[Hop]:
    after, before = (rank + 1) % ranks, (rank - 1) % ranks
    copy = local_copy(rank, size)
    meet = copy.duration + 8 * US
    sent = meet + 12 * US + int(size * link_scale) // 22
    return [
        copy,
        local_copy(rank, size // 2, plane=1),
        rdma_notify(before),
        wait(0, after, meet),
        rdma_payload(after, size * 3 // 4),
        rdma_payload(after, size // 4),
        rdma_notify(after),
        wait(0, before, sent),
        rdma_notify(before),
        wait(0, after, sent + 5 * US),
        local_copy(rank, size, "Reduce_Inline"),
    ]


def pair_plan(peer: int, size: int, sending: bool, link_scale: float = 1) -> list[Hop]:
    """Both directions take four hops, so that all ranks draw the same random numbers."""
    sent = 12 * US + int(size * link_scale) // 22
    done = wait(0, peer, sent + 4 * US)
    if sending:
        return [wait(0, peer, 4 * US), rdma_payload(peer, size), rdma_notify(peer), done]
    return [rdma_notify(peer), wait(0, peer, sent), rdma_notify(peer), done]


def bandwidths(op: str, hops: list[Hop], spans: list[Span]) -> list[float]:
    rates = [hop.size / (end - start) for hop, (start, end) in zip(hops, spans, strict=True)]
    burst = [index for index, hop in enumerate(hops) if hop.rdma == PAYLOAD]
    if burst:
        closer = burst[-1] + (2 if op == "send" else 4)
        rate = sum(hops[index].size for index in burst) / (spans[closer][1] - spans[burst[0]][0])
        for index in burst:
            rates[index] = rate
    return rates
