"""Runs units on a Dask cluster whose workers share our file system."""

import logging
import pickle
import queue
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from ascendql.errors import AscendqlError
from ascendql.fanout.unit import Outcome, Unit, analyze_unit, lost
from ascendql.library import code_fingerprint, load_graph
from ascendql.options import Resources

try:
    import distributed
except ImportError:
    raise AscendqlError("--scheduler needs Dask, here and on the workers. In a clone: pip install '.[dask]'") from None

_CONNECT_SECONDS = 4
# Long enough for a nanny to start the only worker again.
_DESERTED_SECONDS = 30
# Dask pauses a worker at 80% of its memory, and DuckDB's limit does not cover Python.
_SHARE_OF_WORKER_MEMORY = 0.6


def run_on_dask(units: Sequence[Unit], address: str) -> Generator[Outcome, None, None]:
    """Dask moves the units of a dead worker to another, and gives up on a unit that has killed several workers."""
    # Workers go on only while they see this file. Dask itself cannot stop a task that has begun.
    wanted = units[0].scratch / "wanted"
    wanted.write_text(_release(), encoding="utf-8")
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    with _connect(address) as client:
        try:
            _check_workers(client, address, wanted)
            pending = {_submit(client, partial(_work, unit, wanted)): unit for unit in units}
            for future in pending:
                future.add_done_callback(finished.put)
            while pending and (future := _next(finished, client)) is not None:
                yield _outcome(future, pending.pop(future), address)
                future.release()
            for unit in pending.values():
                yield lost(unit, f"the Dask cluster at {address} has no workers left. Run again to finish.")
        finally:
            wanted.unlink()


@contextmanager
def _connect(address: str) -> Iterator[Any]:
    connect: Any = distributed.Client
    # Dask logs a traceback for each failure that it also raises.
    levels = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client"))}
    for log in levels:
        log.setLevel(logging.CRITICAL)
    try:
        try:
            client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AscendqlError(
                f"--scheduler {address} cannot be reached ({error}). `dask scheduler` prints its address."
            ) from None
        with client:
            yield client
    finally:
        for log, level in levels.items():
            log.setLevel(level)


def _check_workers(client: Any, address: str, wanted: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        raise AscendqlError(f"--scheduler {address} has no workers. Start some: dask worker {address}") from None
    for worker, answer in client.run(_check_worker, wanted, on_error="return").items():
        # An OSError means that the worker has just died. Dask handles that.
        if isinstance(answer, Exception) and not isinstance(answer, OSError):
            raise AscendqlError(f"the Dask worker {worker} cannot be used: {answer}")


def _submit(client: Any, work: Callable[[], Outcome]) -> Any:
    """The scheduler unpickles each task, and may not have ascendql. So it gets bytes that only the worker opens."""
    return client.submit(lambda packed: pickle.loads(packed)(), pickle.dumps(work), key=f"ascendql-{uuid4().hex}")


def _next(finished: queue.SimpleQueue[Any], client: Any) -> Any:
    """The next finished future, or None once the cluster has been without workers for a while."""
    staffed = time.monotonic()
    while time.monotonic() - staffed < _DESERTED_SECONDS:
        try:
            return finished.get(timeout=1)
        except queue.Empty:
            if client.status == "running" and client.scheduler_info().get("workers"):
                staffed = time.monotonic()
    return None


def _outcome(future: Any, unit: Unit, address: str) -> Outcome:
    if future.cancelled():
        return lost(unit, f"the Dask scheduler at {address} went away. Run again to finish.")
    try:
        outcome: Outcome = future.result()
    except distributed.KilledWorker:
        return lost(unit, "its Dask worker was killed several times. If memory ran out, give workers fewer threads.")
    return outcome


def _release() -> str:
    return code_fingerprint() + load_graph().fingerprint


def _check_worker(wanted: Path) -> None:
    if not wanted.exists():
        raise AscendqlError(f"it does not see {wanted.parent}. Put OUT on a file system that all workers share.")
    if wanted.read_text(encoding="utf-8") != _release():
        raise AscendqlError("it runs another release of ascendql. Install the same everywhere, and start it again.")


def _work(unit: Unit, wanted: Path) -> Outcome:
    """Each thread of a worker runs one unit. By default the unit gets one core and an equal share of the memory."""

    def stop_if_unwanted(done: int, total: int) -> None:
        if not wanted.exists():
            raise AscendqlError("the run was stopped.")

    worker = distributed.get_worker()
    try:
        _check_worker(wanted)
    except AscendqlError as error:
        return lost(unit, f"the Dask worker {worker.address} cannot be used: {error}")
    memory = unit.resources.memory_limit or (worker.memory_manager.memory_limit or 0) * _SHARE_OF_WORKER_MEMORY
    share = Resources(int(memory / worker.state.nthreads) or None, unit.resources.threads or 1)
    return analyze_unit(replace(unit, resources=share), stop_if_unwanted)
