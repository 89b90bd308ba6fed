"""Which writers each value of `--emit` stands for."""

from collections.abc import Callable, Mapping

from ascendql.emit.cut import cut_sinks
from ascendql.emit.parquet import parquet_sinks
from ascendql.emit.target import Target
from ascendql.emit.trace import trace_sinks
from ascendql.emit.vendor import csv_sinks, json_sinks
from ascendql.engine.run import Sink
from ascendql.library import PER_CAPTURE

WRITERS: Mapping[str, tuple[Callable[[Target], list[Sink]], ...]] = {
    "trace": (trace_sinks,),
    "csv": (csv_sinks,),
    "msprof-json": (json_sinks,),
}


def capture_sinks(target: Target) -> list[Sink]:
    """Everything that is written for one capture. Parquet always is."""
    chosen = (writer for output in target.options.emit for writer in WRITERS.get(output, ()))
    return [
        *cut_sinks(target),
        *parquet_sinks(target, PER_CAPTURE),
        *(sink for writer in chosen for sink in writer(target)),
    ]
