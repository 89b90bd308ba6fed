"""Progress on stderr: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ascendql.cli.lines import prose_width
from ascendql.cli.printing import print_note, print_warning
from ascendql.progress import Watcher

_LOG_EVERY_SECONDS = 5


class _Lines:
    def __init__(self) -> None:
        self.printed = time.monotonic()

    def step(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self.printed > _LOG_EVERY_SECONDS:
            self.printed = time.monotonic()
            print_note(f"{what}: {done} of {total}")

    def warn(self, message: str) -> None:
        print_warning(message)


class _Bar(_Lines):
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        self.bar = Progress(*columns, console=Console(stderr=True, width=prose_width(sys.stderr)), transient=True)
        self.task = self.bar.add_task("finding captures", total=None)

    def step(self, what: str, done: int, total: int) -> None:
        self.bar.update(self.task, description=what, completed=done, total=total)


@contextmanager
def watching() -> Iterator[Watcher]:
    if not sys.stderr.isatty():
        yield _Lines()
        return
    watcher = _Bar()
    with watcher.bar:
        yield watcher
