"""What to simulate."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from ascendql.demo.units import MS, US

RAW_FORMS = ("raw", "raw-pytorch")
FORMS = ("sqlite", "unified", "text", *RAW_FORMS)
SLOW_KINDS = ("compute", "host", "link")
LINKS = ("HCCS", "ROCE")


class Conditions(TypedDict, total=False):
    """Where and how a job runs. Give all ranks of one job the same ones."""

    slow_kind: str
    """What ails the slow rank: its kernels take 35% longer, its host launches each 450 us late, or its HCCS
    transfers take three times as long."""
    stall: tuple[int, int] | None
    """A rank and a step (from 1) in which that rank's host collects garbage for `stall_ns`."""
    stall_ns: int
    late_start: int | None
    """A rank that starts its profiler, and so its first step, `late_start_ns` after the others."""
    late_start_ns: int
    clock_skew_ns: Mapping[int, int]
    """By rank, how far the wall clock of its host is ahead."""
    ranks_per_host: int | None
    """Without it, each rank has a host to itself."""
    recorded_after_s: int
    """Records the same job this much later."""
    kernel_scale: float
    """Multiplies the duration of every kernel on every rank."""
    true_meetings: bool
    """Simulates all ranks together, so that a call waits for its own ranks and for nothing else. Without it, each call
    waits for a model of the job's slowest rank, as in the captures that the vendor's answers belong to."""
    op_scale: Mapping[str, float]
    """By operator type, multiplies the duration of its kernels. Needs `true_meetings`."""
    rank_scale: Mapping[int, float]
    """By rank, multiplies the duration of its kernels. Needs `true_meetings`."""
    host_scale: float
    """Multiplies the time that every host takes."""
    link_scale: Mapping[str, float]
    """By link, HCCS or ROCE, multiplies the time that a byte takes on it."""
    message_scale: float
    """Multiplies the size of every message."""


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
    form: str = "sqlite"
    slow_kind: str = "compute"
    stall: tuple[int, int] | None = None
    stall_ns: int = 200 * MS
    late_start: int | None = None
    late_start_ns: int = 17_000 * MS
    clock_skew_ns: Mapping[int, int] = field(default_factory=dict)
    ranks_per_host: int | None = None
    recorded_after_s: int = 0
    kernel_scale: float = 1.0
    true_meetings: bool = False
    op_scale: Mapping[str, float] = field(default_factory=dict)
    rank_scale: Mapping[int, float] = field(default_factory=dict)
    host_scale: float = 1.0
    link_scale: Mapping[str, float] = field(default_factory=dict)
    message_scale: float = 1.0

    def __post_init__(self) -> None:
        if self.ranks < 2 or self.tasks < 1:
            raise ValueError("ranks must be at least 2 and tasks at least 1")
        if self.form not in FORMS:
            raise ValueError(f"unknown form {self.form!r}; choose one of {', '.join(FORMS)}")
        if self.slow_kind not in SLOW_KINDS:
            raise ValueError(f"unknown slow_kind {self.slow_kind!r}; choose one of {', '.join(SLOW_KINDS)}")
        if self.slow_kind != "compute" and self.slow_rank is None:
            raise ValueError("slow_kind needs a slow_rank")
        if self.derived and (self.scenario, self.form) != ("bench", "sqlite"):
            raise ValueError("derived needs the bench scenario and the sqlite form")
        for option, rank in (
            ("slow_rank", self.slow_rank),
            ("stall", self.stall[0] if self.stall else None),
            ("late_start", self.late_start),
            *(("clock_skew_ns", rank) for rank in self.clock_skew_ns),
            *(("rank_scale", rank) for rank in self.rank_scale),
        ):
            if rank is not None and not 0 <= rank < self.ranks:
                raise ValueError(f"{option} names rank {rank}, but the job has ranks 0 to {self.ranks - 1}")
        if any(ns % US for ns in (self.stall_ns, self.late_start_ns, *self.clock_skew_ns.values())):
            raise ValueError("stall_ns, late_start_ns and clock_skew_ns must be whole microseconds")
        if min(self.stall_ns, self.late_start_ns, self.recorded_after_s) < 0:
            raise ValueError("stall_ns, late_start_ns and recorded_after_s must not be negative")
        if self.ranks_per_host is not None and not 1 <= self.ranks_per_host <= 16:
            raise ValueError("ranks_per_host must lie between 1 and 16")
        if len(set(map(self.host_of, self.clock_skew_ns))) < len(self.clock_skew_ns):
            raise ValueError("clock_skew_ns names two ranks of one host, which has one clock")
        self._check_scales()

    def _check_scales(self) -> None:
        for option, scales in (
            ("kernel_scale", [self.kernel_scale]),
            ("op_scale", self.op_scale.values()),
            ("rank_scale", self.rank_scale.values()),
            ("host_scale", [self.host_scale]),
            ("link_scale", self.link_scale.values()),
            ("message_scale", [self.message_scale]),
        ):
            if not all(0.25 <= scale <= 10 for scale in scales):
                raise ValueError(f"{option} must lie between 0.25 and 10")
        if self.kernel_scale * min([1, *self.op_scale.values()]) * min([1, *self.rank_scale.values()]) < 0.25:
            raise ValueError("kernel_scale, op_scale and rank_scale together must not go below 0.25")
        if (self.op_scale or self.rank_scale) and not self.true_meetings:
            raise ValueError("op_scale and rank_scale need true_meetings")
        if unknown := set(self.link_scale) - set(LINKS):
            raise ValueError(f"unknown link {min(unknown)!r}; choose one of {', '.join(LINKS)}")

    def scale_of(self, op_type: str, rank: int) -> float:
        return self.kernel_scale * self.op_scale.get(op_type, 1) * self.rank_scale.get(rank, 1)

    def slow_in(self, kind: str) -> int | None:
        """The rank that is slow in this way, if any."""
        return self.slow_rank if kind == self.slow_kind else None

    def host_of(self, rank: int) -> int:
        return rank // (self.ranks_per_host or 1)
