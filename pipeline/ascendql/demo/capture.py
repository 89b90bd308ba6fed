"""The profiled process."""

from __future__ import annotations

import random
import string
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from ascendql.demo.settings import Settings
from ascendql.demo.units import MS, US
from ascendql.demo.writer import SqliteTables, Tables


class Capture:
    """One profiled process: its directory, host clock and host tables."""

    def __init__(self, settings: Settings, out: Path, rank: int) -> None:
        self.settings = settings
        self.rank = rank
        self.node = settings.host_of(rank)
        rng = random.Random(f"{settings.seed}/host/{self.node}")
        later = settings.recorded_after_s * 10**9
        skew = sum(ns for other, ns in settings.clock_skew_ns.items() if settings.host_of(other) == self.node)
        self.epoch_us = 1_783_000_000_000_000 + random.Random(settings.seed).randrange(10**12) + (later + skew) // US
        booted = rng.randrange(21, 63) * 86_400 * 10**9 + rng.randrange(10**13)
        self.host_uid = booted // 10 + rng.randrange(10**10)
        self.uptime, self.counter = booted + later, self.host_uid + later // 10
        self.pid = rng.randrange(100_000, 1_000_000) + 1000 * (rank % (settings.ranks_per_host or 1))
        self.lateness = settings.late_start_ns if rank == settings.late_start else 0
        self.begin = self.lateness - 5 * MS
        self.connection_ids = count()
        stamp = self.date(self.begin).strftime("%Y%m%d%H%M%S%f")[:-3]
        letters = random.Random(f"{settings.scenario}/{settings.seed}/{rank}").choices(string.ascii_uppercase, k=16)
        if settings.form == "sqlite":
            self.path = out / f"PROF_000001_{stamp}_{''.join(letters)}"
        else:
            self.path = out / f"{self.hostname}_{self.pid}_{stamp}_ascend_pt"
        self.tables = self.open_tables("host")

    @property
    def hostname(self) -> str:
        return f"node{self.node}"

    def open_tables(self, folder: str) -> Tables:
        return SqliteTables(self.path / folder / "sqlite") if self.settings.form == "sqlite" else Tables()

    def wall(self, time: int) -> int:
        return self.epoch_us * US + time

    def date(self, time: int) -> datetime:
        return datetime(1970, 1, 1) + timedelta(microseconds=self.wall(time) // US)

    def ticks(self, time: int) -> int:
        return self.counter + time // 10 if self.settings.host_mhz else self.uptime + time
