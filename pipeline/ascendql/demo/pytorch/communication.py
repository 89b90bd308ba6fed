"""One step's entries of `communication.json` and `communication_matrix.json`, in ms and MB."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from ascendql.demo.hops import PAYLOAD
from ascendql.demo.pytorch.records import Collective
from ascendql.demo.units import MS, U32, US

Json = dict[str, Any]

MB = 10**6
BANDS = {"RDMA": ("RDMA",), "HCCS": ("HCCS",), "PCIE": ("PCIE",), "SDMA": ("HCCS", "PCIE", "SIO"), "SIO": ("SIO",)}


class Piece(NamedTuple):
    """A transfer over some transport, or a `WAIT`."""

    transport: str
    plane: int
    peer: int
    size: int
    duration: int


def is_pair(collective: Collective) -> bool:
    return collective.transfer.name in ("hcom_send_", "hcom_receive_")


def pieces(collective: Collective) -> Iterator[Piece]:
    """A burst of RDMA payloads is one transfer, which lasts until the hops that confirm it have ended."""
    hops, spans = collective.transfer.hops, [execution.span for execution in collective.executions]
    burst = [index for index, hop in enumerate(hops) if hop.rdma == PAYLOAD]
    confirmed = range(burst[0], burst[-1] + (3 if is_pair(collective) else 5)) if burst else range(0)
    for index, (hop, (start, end)) in enumerate(zip(hops, spans, strict=True)):
        if index in confirmed:
            if index == burst[0]:
                size = sum(hops[member].size for member in burst)
                yield Piece("RDMA", hop.plane, hop.peer, size, spans[confirmed[-1]][1] - start)
        elif hop.name == "Notify_Wait":
            yield Piece("WAIT", hop.plane, hop.peer, 0, end - start)
        elif hop.name in ("Memcpy", "Reduce_Inline"):
            yield Piece("LOCAL" if hop.link == "ON_CHIP" else hop.link, hop.plane, hop.peer, hop.size, end - start)


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0


def transit(moves: list[Piece]) -> Json:
    size, time = sum(move.size for move in moves), sum(move.duration for move in moves)
    return {"Transit Size(MB)": size / MB, "Transit Time(ms)": time / MS, "Bandwidth(GB/s)": ratio(size, time)}


def main_plane_times(collective: Collective) -> Counter[str]:
    start, end = collective.transfer.span
    times = Counter({"Elapse": end - start})
    for piece in pieces(collective):
        if piece.plane == 0 and piece.transport == "WAIT":
            times["Wait"] += piece.duration
            times["Synchronization"] += 0 if times["Transit"] else piece.duration
        elif piece.plane == 0 and piece.transport != "LOCAL":
            times["Transit"] += piece.duration
    times["Idle"] = times["Elapse"] - times["Transit"] - times["Wait"]
    return times


def band_info(band: str, moves: list[Piece]) -> Json:
    own = [] if band == "SDMA" else moves
    sizes: dict[int, list[int]] = defaultdict(list)
    for move in own:
        sizes[move.size].append(move.duration)
    large = sum(move.size > (MB / 2 if band == "RDMA" else 32 * MB) for move in own)
    return transit(moves) | {
        "Large Packet Ratio": ratio(large, len(own)),
        "Size Distribution": {str(size / MB): [len(times), sum(times) / MS] for size, times in sizes.items()},
    }


def entry(collectives: list[Collective], start: int | None = None) -> Json:
    times: Counter[str] = Counter()
    for collective in collectives:
        times.update(main_plane_times(collective))
    moves = [piece for collective in collectives for piece in pieces(collective)]
    return {
        "Communication Time Info": {
            **({} if start is None else {"Start Timestamp(us)": start / US}),
            **{
                f"{name} Time(ms)": times[name] / MS
                for name in ("Elapse", "Transit", "Wait", "Synchronization", "Idle")
            },
            **{
                f"{name} Time Ratio": ratio(times[name], times[name] + times["Transit"])
                for name in ("Wait", "Synchronization")
            },
        },
        "Communication Bandwidth Info": {
            band: band_info(band, [move for move in moves if move.transport in transports])
            for band, transports in BANDS.items()
        },
    }


def report(collectives: list[Collective], origin: int) -> Json:
    step: Json = {"p2p": {}, "collective": {}}
    for collective in collectives:
        section = step["p2p" if is_pair(collective) else "collective"]
        section[f"{collective.name}@{collective.hash}"] = entry([collective], origin + collective.transfer.span[0])
    step["collective"]["Total Op Info"] = entry(collectives)
    return step


def matrix(collectives: list[Collective], rank: int) -> Json:
    links: dict[tuple[str, str, str, str], dict[str, list[Piece]]] = defaultdict(lambda: defaultdict(list))
    for collective in collectives:
        kind = collective.transfer.op_type.removeprefix("hcom_").rstrip("_").lower()
        section = "p2p" if is_pair(collective) else "collective"
        for piece in pieces(collective):
            if piece.transport != "WAIT":
                link = f"{rank}-{rank if piece.peer == U32 else piece.peer}"
                links[section, kind, collective.hash, link][collective.name].append(piece)
    step: Json = {"p2p": defaultdict(dict), "collective": defaultdict(dict)}
    for (section, kind, group, link), by_name in links.items():
        moves = [move for some in by_name.values() for move in some]
        transport = {"Transport Type": moves[-1].transport}
        ranked: list[Json] = [transport | transit(some) | {"Op Name": name} for name, some in by_name.items()]
        ranked.sort(key=lambda example: -example["Bandwidth(GB/s)"])
        examples = {"top1": ranked[0], "middle": ranked[len(ranked) // 2]}
        examples |= {f"bottom{place}": example for place, example in enumerate(ranked[:-4:-1], 1)}
        for label, example in (examples | {"total": transport | transit(moves)}).items():
            step[section][f"{kind}-{label}@{group}"][link] = example
    return step
