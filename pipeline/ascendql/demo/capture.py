"""The profiled process."""

from __future__ import annotations

import random
import string
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from ascendql.demo.settings import Settings
from ascendql.demo.units import MS, US
from ascendql.demo.writer import Tables


class Capture:
    """One profiled process: its directory, host clock and host tables."""

    BEGIN = -5 * MS

    def __init__(self, settings: Settings, out: Path, rank: int, epoch_us: int | None = None) -> None:
        rng = random.Random(f"{settings.seed}/host/{rank}")
        self.settings = settings
        self.rank = rank
        self.epoch_us = epoch_us or 1_783_000_000_000_000 + random.Random(settings.seed).randrange(10**12)
        self.uptime = rng.randrange(21, 63) * 86_400 * 10**9 + rng.randrange(10**13)
        self.counter = self.uptime // 10 + rng.randrange(10**10)
        self.pid = rng.randrange(100_000, 1_000_000)
        self.connection_ids = count()
        stamp = self.date(self.BEGIN).strftime("%Y%m%d%H%M%S%f")[:-3]
        letters = random.Random(f"{settings.scenario}/{settings.seed}/{rank}").choices(string.ascii_uppercase, k=16)
        self.path = out / f"PROF_000001_{stamp}_{''.join(letters)}"
        self.tables = Tables(self.path / "host" / "sqlite")

    def wall(self, time: int) -> int:
        return self.epoch_us * US + time

    def date(self, time: int) -> datetime:
        return datetime(1970, 1, 1) + timedelta(microseconds=self.wall(time) // US)

    def ticks(self, time: int) -> int:
        return self.counter + time // 10 if self.settings.host_mhz else self.uptime + time
