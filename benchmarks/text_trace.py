"""A PyTorch text export with a trace of over 200 MB."""

import tempfile
from pathlib import Path

from measuring import ascendql, check_totals, report

from ascendql.demo import generate


def measure() -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        capture, out = generate(Path(folder) / "input", "bench", tasks=96_000, form="text"), Path(folder) / "out"
        size = next(capture.rglob("trace_view.json")).stat().st_size
        for name, emit in (("--emit parquet", ["--emit", "parquet"]), ("default outputs", [])):
            report(f"a trace of {size / 1e6:.0f} MB, {name}", ascendql("analyze", capture, "-o", out, *emit))
        check_totals(out, capture)
