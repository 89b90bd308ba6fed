"""Which writers each value of `--emit` stands for."""

from collections.abc import Callable, Mapping

from ascendql.emit.cut import cut_sinks
from ascendql.emit.parquet import parquet_sinks
from ascendql.emit.target import Target
from ascendql.emit.trace import trace_sinks
from ascendql.emit.trace_binary import binary_sinks
from ascendql.emit.vendor import csv_sinks, json_sinks
from ascendql.engine.run import Sink
from ascendql.library import PER_CAPTURE

WRITERS: Mapping[str, Callable[[Target], list[Sink]]] = {
    "msprof-json": json_sinks,
    "csv": csv_sinks,
    "perfetto": binary_sinks,
    "trace": trace_sinks,
}
# These two CSVs need nothing but inputs. `quality` looks at nearly every input, and none can be dropped until it has.
_FIRST = ("csv/api_statistic.csv", "csv/task_time.csv", "parquet/quality")


def capture_sinks(target: Target) -> list[Sink]:
    """The outputs of one capture, always with Parquet, in an order that lets the input tables be dropped early.

    The CSVs read the inputs and the trace does not. Parquet files are small pieces of work, so the run ends on them.
    """
    chosen = (writer for output, writer in WRITERS.items() if output in target.options.emit)
    sinks = [*(sink for writer in chosen for sink in writer(target)), *parquet_sinks(target, PER_CAPTURE)]
    return [*cut_sinks(target), *sorted(sinks, key=lambda sink: (*_FIRST, sink.name).index(sink.name))]
