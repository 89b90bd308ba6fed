"""The commands: each parses options, calls the library and prints.

A command imports what it needs when it runs, so that `--help` stays quick.
"""

import atexit
import gc
import os
import signal
import sys

import typer

from ascendql.cli import analyze, compare, demo, findings, memory, query, stages, steps, summary, top, trace
from ascendql.cli.printing import print_error
from ascendql.errors import AscendqlError

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    analyze.analyze,
    findings.findings,
    query.query,
    summary.summary,
    top.top,
    steps.steps,
    memory.memory,
    trace.trace,
    compare.compare,
    stages.stages,
    stages.lineage,
    stages.thresholds,
    demo.demo,
):
    app.command()(command)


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
    # Start-up makes many objects and next to no garbage, so the collector need not look as often, nor at the end.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # With an arena per thread, DuckDB's allocator cannot give one stage the memory that another has freed.
    os.environ.setdefault("DUCKDB_JE_MALLOC_CONF", f"narenas:{(os.cpu_count() or 1) // 4 + 1}")
    # A job scheduler stops us with SIGTERM; clear up as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="ascendql")
    except AscendqlError as error:
        print_error(str(error))
        sys.exit(EXIT_BAD_INPUT)
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(EXIT_BAD_INPUT)
    except Exception as error:
        import duckdb

        from ascendql.result.connection import unreadable

        # DuckDB wraps a Ctrl-C that comes during a query.
        if isinstance(error.__cause__, KeyboardInterrupt):
            sys.exit(EXIT_INTERRUPTED)
        if not isinstance(error, duckdb.Error):
            raise
        print_error(str(unreadable(error)))
        sys.exit(EXIT_BAD_INPUT)
