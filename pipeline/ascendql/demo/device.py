"""The state of one simulated NPU."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ascendql.demo.capture import Capture
from ascendql.demo.meetings import Meetings
from ascendql.demo.observer import Observer
from ascendql.demo.units import TICK, U32, US, Span, Work, covered, snap


@dataclass
class Stream:
    """`free` is when this rank's stream can take a task, `pace` when the slowest rank's can."""

    id: int
    next_id: int = 0
    flip_id: int = 0
    batch: int = 0
    flip_due: bool = False
    free: int = -(10**12)
    pace: int = -(10**12)

    def follow(self, other: Stream) -> None:
        self.free, self.pace = max(self.free, other.free), max(self.pace, other.pace)


@dataclass
class Task:
    """`behind` is how much later than this rank the last one launches the same task."""

    stream: Stream
    id: int
    batch: int
    model: int = U32
    host_type: str = "UNKNOWN"
    connection: int = -1
    launched: int = 0
    flip: int | None = None
    ran: bool = False
    behind: int = 0


@dataclass
class Group:
    name: str
    hash: str
    algorithm: str
    streams: dict[int, Stream]
    kfc_stream: Stream
    kfc_planes: dict[int, Stream]
    issued: int = 0


@dataclass
class Iteration:
    model: int
    start: int
    looping: bool = False
    framework: bool = False
    index: int = 0
    end: int = 0
    marks: dict[int, int] = field(default_factory=dict)


class Device:
    """One NPU and the host thread that feeds it."""

    def __init__(self, capture: Capture, device_id: int, rank: int) -> None:
        settings = self.settings = capture.settings
        self.capture, self.id, self.rank = capture, device_id, rank
        self.host = capture.tables
        self.tables = capture.open_tables(f"device_{device_id}")
        self.observer = Observer()
        self.meetings: Meetings | None = None
        self.shared = random.Random(f"{settings.seed}/plan")
        self.own = random.Random(f"{settings.seed}/rank/{rank}")
        self.noise = random.Random(f"{settings.seed}/counters/{rank}")
        self.thread = capture.pid + 211 + device_id
        self.begin = capture.lateness + rank % 8 * 37 * US
        self.sync = self.begin + 850 * US
        self.sync_ticks = capture.uptime // TICK - self.own.randrange(10**9, 10**10)
        self.period = 1000 / float(settings.device_mhz)
        self.now = 0
        self.lags: Counter[int] = Counter()
        self.model, self.request = U32, -1
        self.recording: list[Work] | None = None
        self.recorded: list[Task] = []
        self.streams: dict[int, Stream] = {}
        self.control = self.stream(0, 4)
        self.main = self.stream(2, 65536 - self.shared.randrange(20, 36) + 3 * device_id, flip_id=2)
        self.side = self.stream(3)
        self.open: dict[int, Iteration] = {}
        self.iterations: list[Iteration] = []
        self.finished: Counter[int] = Counter()
        self.compute: list[Span] = []
        self.communication: list[Span] = []
        self.extent: Span | None = None
        self.totals: Counter[str] = Counter()
        self.by_core: Counter[str] = Counter()
        self.by_op: Counter[str] = Counter()
        self.op_times: dict[str, list[int]] = defaultdict(list)

    def stream(self, stream_id: int, next_id: int = 0, flip_id: int = 0) -> Stream:
        return self.streams.setdefault(stream_id, Stream(stream_id, next_id, flip_id))

    def ticks(self, time: int) -> int:
        return self.sync_ticks + (time - self.sync) // TICK

    def mono(self, time: int) -> float:
        return self.capture.uptime + self.sync + (time - self.sync) // TICK * self.period

    def nanos(self, duration: int) -> int:
        return round(duration // TICK * self.period)

    def wall(self, time: int) -> int:
        return self.capture.wall(self.sync) + self.nanos(time - self.sync)

    def pause(self, low_us: int, high_us: int) -> None:
        self.now += snap(self.shared.uniform(low_us, high_us) * US * self.settings.host_scale)

    def delay(self, rank: int, duration: int) -> None:
        """Hold up one rank's host. Every rank keeps the account, to know when the last one reaches a collective."""
        self.lags[rank] += duration
        if rank == self.rank:
            self.now += duration

    @property
    def behind(self) -> int:
        """How much later than this host the last one gets to the same point."""
        if self.settings.true_meetings or not self.lags:
            return 0
        return max(self.lags.values()) - self.lags[self.rank]

    def submit(self, work: Work) -> None:
        if self.recording is None:
            work()
        else:
            self.recording.append(work)

    @contextmanager
    def record(self) -> Iterator[list[Work]]:
        """Launch on the host without running; the yielded work can be replayed any number of times."""
        self.recording = []
        yield self.recording
        self.recording = None

    def flush(self) -> None:
        """Write out buffered rows. Call only while the device is idle."""
        self.totals["compute"] += covered(self.compute)
        self.totals["communication"] += covered(self.communication)
        self.totals["busy"] += covered(self.compute + self.communication)
        self.compute, self.communication = [], []
        self.tables.flush()
        self.host.flush()
        self.observer.flush()
