"""Runs pieces of work on a few cursors at once, each as soon as those it waits for are done."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

from ascendql.engine.session import Connection


def run_concurrently(
    connection: Connection,
    waits: Mapping[str, Sequence[str]],
    work: Callable[[str, Connection], None],
    workers: int,
) -> None:
    """Call `work` for each key of `waits`. Among those that are ready, the earlier key goes first."""
    priority = {name: position for position, name in enumerate(waits)}
    order = TopologicalSorter(waits)
    order.prepare()
    cursors = [connection.cursor() for _ in range(workers)]
    idle, ready = list(cursors), list[tuple[int, str]]()
    running: dict[Future[None], tuple[str, Connection]] = {}
    with ThreadPoolExecutor(workers) as pool:
        try:
            while order.is_active():
                for name in order.get_ready():
                    heapq.heappush(ready, (priority[name], name))
                while ready and idle:
                    name, cursor = heapq.heappop(ready)[1], idle.pop()
                    running[pool.submit(work, name, cursor)] = name, cursor
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    name, cursor = running.pop(future)
                    future.result()
                    idle.append(cursor)
                    order.done(name)
        finally:
            # After a failure or Ctrl-C. One piece of work may start several statements, so one interrupt is not enough.
            while wait(running, timeout=0.02).not_done:
                for cursor in cursors:
                    cursor.interrupt()
            for cursor in cursors:
                cursor.close()
