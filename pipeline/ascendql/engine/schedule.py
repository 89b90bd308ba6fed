"""Runs pieces of work on a few cursors at once. Each piece starts as soon as its inputs are done."""

import threading
from collections.abc import Callable, Container, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

from ascendql.engine.session import Connection


class _Agenda:
    """The queue of ready pieces. Workers take from it directly, because waking a dispatcher thread would be slower."""

    def __init__(
        self, waits: Mapping[str, Sequence[str]], fillers: Container[str], urgent: Callable[[], set[str]]
    ) -> None:
        self._urgent = urgent
        self._priority = {name: (name in fillers, position) for position, name in enumerate(waits)}
        self._order = TopologicalSorter(waits)
        self._order.prepare()
        self._ready: set[str] = set()
        self._changed = threading.Condition()
        self._is_closed = False

    def take(self, finished: str | None = None) -> str | None:
        """The next piece, once there is one; None at the end."""
        with self._changed:
            if finished is not None:
                self._order.done(finished)
            self._ready.update(self._order.get_ready())
            self._is_closed |= not self._order.is_active()
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._ready or self._is_closed)
            if self._is_closed:
                return None
            name = min(self._urgent() & self._ready or self._ready, key=self._priority.__getitem__)
            self._ready.remove(name)
            return name

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()


def run_concurrently(
    connection: Connection,
    waits: Mapping[str, Sequence[str]],
    work: Callable[[str, Connection], None],
    workers: int,
    fillers: Container[str] = (),
    urgent: Callable[[], set[str]] = set,
) -> None:
    """Call `work` for each key of `waits`.

    Ready pieces go in the order of `waits`, with the `fillers` last. Those that `urgent` names at the time go first.
    """
    agenda = _Agenda(waits, fillers, urgent)

    def serve(cursor: Connection) -> None:
        name = None
        while (name := agenda.take(name)) is not None:
            work(name, cursor)

    cursors = [connection.cursor() for _ in range(workers)]
    with ThreadPoolExecutor(workers) as pool:
        running: list[Future[None]] = []
        try:
            running.extend(pool.submit(serve, cursor) for cursor in cursors)
            for future in wait(running, return_when=FIRST_EXCEPTION).done:
                future.result()
        finally:
            agenda.close()
            # After a failure or Ctrl-C. One piece of work may start several statements, so one interrupt is not enough.
            while wait(running, timeout=0.02).not_done:
                for cursor in cursors:
                    cursor.interrupt()
            for cursor in cursors:
                cursor.close()
