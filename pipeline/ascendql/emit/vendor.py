"""`csv/` and `msprof-json/`: which stage each of the vendor's files is written from."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from ascendql.emit.operators import operator_sinks
from ascendql.emit.target import Target
from ascendql.emit.text_files import write_csv, write_json_array, write_json_object, write_lines
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, scalar

Writer = Callable[[Connection, str, Path], None]

# `csv/<capture>/<kind>.csv` is the stage `csv_<kind>`, whose column names are the header.
CSV_KINDS = ("task_time", "api_statistic", "communication_statistic", "aicpu", "aicpu_mi")
# Where the columns vary, `csv_<kind>` has whole lines and `csv_<kind>_header` has the header line.
VARYING_CSV_KINDS = ("op_statistic", "step_trace", "step_trace_time")
# The stage and writer of each file in `msprof-json/<capture>/`.
JSON_FILES: Mapping[str, tuple[str, Writer]] = {
    "timeline.json": ("timeline", write_json_array),
    "communication.json": ("communication_json", write_json_object),
    "communication_matrix.json": ("communication_matrix_json", write_json_object),
}


def csv_sinks(target: Target) -> list[Sink]:
    fixed = (_sink(target, "csv", f"{kind}.csv", f"csv_{kind}", write_csv) for kind in CSV_KINDS)
    return [*operator_sinks(target), *(_varying_csv_sink(target, kind) for kind in VARYING_CSV_KINDS), *fixed]


def json_sinks(target: Target) -> list[Sink]:
    return [_sink(target, "msprof-json", name, stage, writer) for name, (stage, writer) in JSON_FILES.items()]


def _sink(target: Target, folder: str, name: str, stage: str, writer: Writer, *also_reads: str) -> Sink:
    def write(cursor: Connection) -> None:
        writer(cursor, stage, target.file(folder, target.capture_id, name))

    return Sink(f"{folder}/{name}", (stage, *also_reads), write, if_rows=True)


def _varying_csv_sink(target: Target, kind: str) -> Sink:
    def write(header: str, cursor: Connection, stage: str, path: Path) -> None:
        write_lines(cursor, stage, path, scalar(cursor, f"FROM {header}"))

    header = f"csv_{kind}_header"
    return _sink(target, "csv", f"{kind}.csv", f"csv_{kind}", partial(write, header), header)
