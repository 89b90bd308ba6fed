"""True meetings: a call goes on when the last of its own ranks has arrived, and waits for nobody else."""

from __future__ import annotations

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor


class Meetings:
    """When each rank reaches each call of a job. A channel's calls come in one order on all its ranks."""

    def __init__(self) -> None:
        self._arrivals: dict[tuple[Hashable, int], dict[int, int]] = defaultdict(dict)
        self._calls: Counter[tuple[Hashable, int]] = Counter()
        self._changed = threading.Condition()
        self._running = 0

    def rehearse(self, ranks: int, run: Callable[[int], None]) -> None:
        """Run all ranks side by side. After that, a rank that runs alone finds the others' arrivals here."""

        def play(rank: int) -> None:
            try:
                run(rank)
            finally:
                with self._changed:
                    self._pause()

        self._running = ranks
        with ThreadPoolExecutor(ranks) as pool:
            list(pool.map(play, range(ranks)))
        self._calls.clear()

    def last_arrival(self, channel: Hashable, size: int, rank: int, time: int) -> int:
        """Enter this rank's next call on a channel of `size` ranks, and wait for the others."""
        with self._changed:
            self._calls[channel, rank] += 1
            arrivals = self._arrivals[channel, self._calls[channel, rank]]
            if rank not in arrivals:
                arrivals[rank] = time
                if len(arrivals) == size:
                    self._running += size - 1
                    self._changed.notify_all()
                else:
                    self._pause()
                    self._changed.wait_for(lambda: len(arrivals) == size or self._running <= 0)
            if len(arrivals) < size:
                raise ValueError(f"true_meetings does not fit this scenario: a rank never enters a call of {channel}")
            return max(arrivals.values())

    def _pause(self) -> None:
        self._running -= 1
        if self._running <= 0:
            self._changed.notify_all()
