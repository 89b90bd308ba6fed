"""Turn Ascend NPU profiling captures into SQL tables, a trace and a diagnosis."""

from typing import TYPE_CHECKING

from ascendql.errors import AscendqlError
from ascendql.forwarding import forward
from ascendql.version import __version__

__all__ = ["AscendqlError", "__version__", "analyze", "connect", "critical_path", "whatif"]

if TYPE_CHECKING:
    from ascendql.analysis import analyze
    from ascendql.answers.path import critical_path
    from ascendql.answers.prediction import whatif
    from ascendql.result.connection import connect
else:
    # Imported on first use, so that `ascendql --help` does not wait for DuckDB.
    __getattr__ = forward(
        __name__,
        analyze="ascendql.analysis",
        connect="ascendql.result.connection",
        critical_path="ascendql.answers.path",
        whatif="ascendql.answers.prediction",
    )
