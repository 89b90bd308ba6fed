"""Turn Ascend NPU profiling captures into SQL tables, a trace and a diagnosis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ascendql.errors import AscendqlError

if TYPE_CHECKING:
    from ascendql.analysis import analyze
    from ascendql.result.connection import connect

__version__ = "1.0.0"
__all__ = ["AscendqlError", "__version__", "analyze", "connect"]

_HOMES = {"analyze": "ascendql.analysis", "connect": "ascendql.result.connection"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `ascendql --help` does not wait for DuckDB."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
