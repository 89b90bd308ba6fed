"""Pairs the devices of two results by rank. If each result has only one device, those two are a pair."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ascendql.engine.session import Connection, records
from ascendql.result.connection import open_views


@dataclass(frozen=True)
class Device:
    capture_id: str
    device_id: int
    rank: int | None

    def __str__(self) -> str:
        return f"device {self.device_id}" if self.rank is None else f"rank {self.rank}"


def list_devices(out: Path) -> list[Device]:
    with open_views(out, ["devices"]) as connection:
        return read_device_list(connection)


def read_device_list(connection: Connection) -> list[Device]:
    rows = records(connection, "SELECT capture_id, device_id, rank FROM devices ORDER BY rank, device_id, capture_id")
    return [Device(**row) for row in rows]


def pair_devices(base: list[Device], new: list[Device]) -> list[tuple[Device, Device]]:
    """Devices without a rank pair by their number. A rank that a side has twice is ambiguous, and stays unpaired."""
    if len(base) == len(new) == 1:
        return [(base[0], new[0])]
    partners = _unambiguous(new)
    return [(device, partners[name]) for name, device in _unambiguous(base).items() if name in partners]


def _unambiguous(devices: list[Device]) -> dict[str, Device]:
    counts = Counter(map(str, devices))
    return {str(device): device for device in devices if counts[str(device)] == 1}
