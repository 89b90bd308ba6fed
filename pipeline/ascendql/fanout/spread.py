"""Chooses where units run, and tells the watcher how far they are."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from ascendql.fanout.machine import machine
from ascendql.fanout.unit import Outcome, Unit, analyze_unit
from ascendql.options import Resources
from ascendql.progress import Watcher

# Defaults for --jobs. Starting workers pays off from four captures on, and a large capture needs about 2 GB.
_FEWEST_CAPTURES_FOR_WORKERS = 4
_BYTES_PER_WORKER = 2 * 10**9
_MOST_WORKERS = 32


def spread(units: Sequence[Unit], resources: Resources, watcher: Watcher) -> Generator[Outcome, None, None]:
    """The outcome of each unit, in any order. Closing the generator stops the work."""
    if not units:
        return
    if resources.scheduler is not None:
        from ascendql.fanout.remote import run_on_dask

        yield from _counted(run_on_dask(units, resources.scheduler), len(units), watcher)
        return
    if len(units) > 1 and resources.jobs != 1:
        jobs, share = divide(resources, len(units), *machine())
        if jobs > 1:
            from ascendql.fanout.local import run_in_processes

            shares = [replace(unit, resources=share) for unit in units]
            yield from _counted(run_in_processes(shares, jobs), len(units), watcher)
            return
    for number, unit in enumerate(units, 1):
        place = f" ({number}/{len(units)})" if len(units) > 1 else ""
        yield analyze_unit(unit, partial(watcher.step, unit.entry.capture_id + place))


def divide(resources: Resources, captures: int, cores: int, memory: int) -> tuple[int, Resources]:
    """How many workers to start on a machine, and what each may take."""
    memory = resources.memory_limit or memory
    fitting = min(cores // (resources.threads or 1), memory // _BYTES_PER_WORKER, _MOST_WORKERS)
    wanted = resources.jobs or (fitting if captures >= _FEWEST_CAPTURES_FOR_WORKERS else 1)
    jobs = max(1, min(wanted, captures))
    return jobs, Resources(memory // jobs, resources.threads or max(1, cores // jobs))


def _counted(outcomes: Generator[Outcome, None, None], total: int, watcher: Watcher) -> Iterator[Outcome]:
    watcher.step("captures", 0, total)
    with closing(outcomes):
        for done, outcome in enumerate(outcomes, 1):
            watcher.step("captures", done, total)
            yield outcome
