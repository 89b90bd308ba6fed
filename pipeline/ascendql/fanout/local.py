"""Runs units in worker processes on this machine.

The workers come from loky, because those of the standard library would import the caller's script again.
"""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from multiprocessing import resource_tracker

from loky import ProcessPoolExecutor

from ascendql.allocators import environment_for_small_captures
from ascendql.fanout.unit import Outcome, Unit, analyze_unit, is_small, lost

_ATTEMPTS = 2
_PARENT_POLL_SECONDS = 0.2


def run_in_processes(units: Sequence[Unit], jobs: int) -> Generator[Outcome, None, None]:
    """When a worker dies, every unit in its pool fails. So each worker has its own pool, with one unit at a time."""
    waiting = deque((unit, 1) for unit in units)
    running: dict[Future[Outcome], tuple[int, Unit, int]] = {}
    environment = environment_for_small_captures() if all(map(is_small, units)) else {}
    pools = [_new_pool(environment) for _ in range(jobs)]
    idle, outcomes = list(range(jobs)), deque[Outcome]()
    try:
        while waiting or running or outcomes:
            while waiting and idle:
                slot, (unit, attempt) = idle.pop(), waiting.popleft()
                running[_submit(pools[slot], unit)] = slot, unit, attempt
            # Only now, so that no worker is idle while the caller moves the files of its last unit.
            while outcomes:
                yield outcomes.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                slot, unit, attempt = running.pop(future)
                idle.append(slot)
                if not isinstance(future.exception(), BrokenExecutor):
                    outcomes.append(future.result())
                    continue
                pools[slot].shutdown(kill_workers=True)
                pools[slot] = _new_pool(environment)
                if attempt < _ATTEMPTS:
                    waiting.append((unit, attempt + 1))
                else:
                    cause = f"its worker was killed {attempt} times. If memory ran out, lower --jobs."
                    outcomes.append(lost(unit, cause))
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


def _new_pool(environment: dict[str, str]) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, initializer=_start_worker, initargs=(os.getpid(),), env=environment)


def _submit(pool: ProcessPoolExecutor, unit: Unit) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    try:
        with _ctrl_c_blocked():
            future = pool.submit(analyze_unit, unit)
    except BrokenExecutor as error:
        future.set_exception(error)
    return future


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Workers that start here inherit a blocked Ctrl-C, so only the parent handles it. Windows cannot block signals."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting the tracker later would lift the block.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(parent: int) -> None:
    # A worker makes many objects and little garbage.
    gc.set_threshold(100_000)
    _follow_parent(parent)


def _follow_parent(parent: int) -> None:
    """End this worker when its parent has gone, even if the parent was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_PARENT_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
