"""What this machine offers."""

from ascendql.engine.reuse import borrow_database
from ascendql.engine.session import scalar, usable_cores
from ascendql.options import parse_size


def machine() -> tuple[int, int]:
    """The cores and bytes that DuckDB would take alone. It knows the limits of a container."""
    with borrow_database() as connection:
        memory = scalar(connection, "SELECT current_setting('max_memory')")
        return usable_cores(connection), parse_size("--memory-limit", memory)
