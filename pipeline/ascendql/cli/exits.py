"""The exit statuses, and which error leads to which. Only a gate exits with 1."""

import os
import sys

from ascendql.cli.printing import print_error
from ascendql.errors import AscendqlError, own_fault

EXIT_GATE_NOT_PASSED = 1
EXIT_BAD_INPUT = 2
EXIT_PARTLY_WRITTEN = 3
# EX_SOFTWARE of sysexits.h; then what a shell reports for SIGINT and for SIGPIPE.
EXIT_OWN_FAULT = 70
EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141


def report_failure(error: BaseException) -> int:
    """Say what went wrong, and return the exit status."""
    # DuckDB wraps a Ctrl-C that comes during a query.
    if isinstance(error, KeyboardInterrupt) or isinstance(error.__cause__, KeyboardInterrupt):
        return EXIT_INTERRUPTED
    if isinstance(error, BrokenPipeError):
        # Python flushes both streams once more when it exits.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return EXIT_CLOSED_PIPE
    if message := _users_to_mend(error):
        print_error(message)
        return EXIT_BAD_INPUT
    if os.environ.get("ASCENDQL_TRACEBACK"):
        sys.excepthook(type(error), error, error.__traceback__)
    print_error(f"{own_fault(error)} ASCENDQL_TRACEBACK=1 shows more.")
    return EXIT_OWN_FAULT


def _users_to_mend(error: BaseException) -> str | None:
    if isinstance(error, AscendqlError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    from ascendql.result.connection import is_reading_error, unreadable

    return str(unreadable(error)) if is_reading_error(error) else None
