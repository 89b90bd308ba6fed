"""The commands: each parses options, calls the library and prints.

A command imports what it needs when it runs, so that `--help` stays quick.
"""

import atexit
import gc
import io
import os
import signal
import sys

import typer

from ascendql.allocators import tune_allocator
from ascendql.cli.commands import CommandGroup
from ascendql.cli.exits import EXIT_BAD_INPUT as EXIT_BAD_INPUT
from ascendql.cli.exits import EXIT_INTERRUPTED as EXIT_INTERRUPTED
from ascendql.cli.exits import report_failure
from ascendql.cli.lines import WIDTH

app = typer.Typer(
    cls=CommandGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": WIDTH},
)


def _print_version(wanted: bool) -> None:
    from ascendql.version import __version__

    if wanted:
        print(f"ascendql {__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: bool = typer.Option(False, "--version", callback=_print_version, is_eager=True, help="Print the version."),
) -> None:
    """Turn Ascend NPU profiling captures into SQL tables, a trace and a diagnosis.

    \b
    Example:
      ascendql analyze PROF_000001_20260709185547342_ABCDEFGH -o out
    """


def main() -> None:
    # Start-up makes many objects and little garbage, so collect less often, and not at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    tune_allocator()
    # Nothing multiplies matrices, but NumPy would start a spinning thread per core for that in every worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A job scheduler stops us with SIGTERM; clear up as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run()
    except (Exception, KeyboardInterrupt) as error:
        sys.exit(report_failure(error))


def _run() -> None:
    try:
        app(prog_name="ascendql")
    except SystemExit as ending:
        # Typer turns a closed pipe into status 1, which is that of a failed gate.
        if isinstance(ending.__context__, BrokenPipeError):
            raise ending.__context__ from None
        sys.stdout.flush()
        raise
