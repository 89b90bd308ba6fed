"""The JSON trace of 500,000 tasks against the binary one: their sizes, and what Perfetto needs to load them.

$ASCENDQL_TRACE_PROCESSOR names Perfetto's trace_processor_shell.
"""

import os
import tempfile
from pathlib import Path

import measuring
from measuring import ascendql, middle, report

from ascendql.demo import generate

TURNS = 3


def measure() -> None:
    program = os.environ.get("ASCENDQL_TRACE_PROCESSOR", "trace_processor_shell")
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        capture, out = generate(Path(folder) / "input", "bench", tasks=500_000), Path(folder) / "out"
        ascendql("analyze", capture, "-o", out, "--emit", "trace,perfetto")
        # A browser cannot map the file, and a mapped file would count as resident.
        load = "env", "TRACE_PROCESSOR_NO_MMAP=1", program, "-Q", "SELECT count(*) FROM slice"
        for trace in sorted((out / "trace").iterdir()):
            cost = middle([measuring.measure(*load, trace) for _ in range(TURNS)])
            report(f"loading {trace.suffix} of {trace.stat().st_size / 1e6:.0f} MB, median of {TURNS}", cost)
