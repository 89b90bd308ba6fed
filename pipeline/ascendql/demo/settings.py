"""What to simulate."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    scenario: str
    seed: int
    tasks: int
    ranks: int
    slow_rank: int | None = None
    derived: bool = False
    level0: bool = False
    device_mhz: str = "50"
    host_mhz: str = "100.000000"
