"""Settings of the memory allocators, which read them from the environment when they are loaded. The user's own win."""

import os

_DUCKDB, _GLIBC = "DUCKDB_JE_MALLOC_CONF", "GLIBC_TUNABLES"
# Each query allocates and frees hundreds of vectors of 16 and 32 kB. By default a thread keeps only twenty for its next
# query, and soon gives them up. This keeps up to 16 MB; keeping larger blocks too would raise a large capture's peak.
_THREAD_CACHE = "tcache_ncached_max:16384-16384:512|32768-32768:256,tcache_gc_incr_bytes:16777216"


def tune_allocator() -> None:
    """For this process, before it imports DuckDB, and for its workers."""
    # With an arena per thread, DuckDB's allocator cannot give one stage the memory that another has freed.
    os.environ.setdefault(_DUCKDB, f"narenas:{(os.cpu_count() or 1) // 4 + 1},{_THREAD_CACHE}")


def environment_for_small_captures() -> dict[str, str]:
    """A worker keeps the memory that it has freed, or each capture would fault it all in again.

    DuckDB's own allocator holds the rows, and glibc's holds the many small objects of a query plan.
    """
    # With a higher count, a worker grows by some megabytes with every capture.
    plans = "glibc.malloc.tcache_count=1024:glibc.malloc.top_pad=16777216"
    return {
        _DUCKDB: ",".join(filter(None, ["dirty_decay_ms:10000", os.environ.get(_DUCKDB, _THREAD_CACHE)])),
        _GLIBC: ":".join(filter(None, [plans, os.environ.get(_GLIBC)])),
    }
