"""Opens a text export: a trace, a table of kernels, or as little as the framework's reports."""

from functools import partial
from pathlib import Path

from ascendql.capture.companions import companion_loaders, optional, read_prof
from ascendql.capture.csvfile import CsvTable
from ascendql.capture.jsonfile import load_trace
from ascendql.capture.layout import FRAMEWORK_OUTPUT, Layout
from ascendql.capture.model import Reading, Workspace
from ascendql.engine.run import Loader
from ascendql.errors import CaptureError
from ascendql.loaders import Rows, late_rows_loader


def read_text(layout: Layout, workspace: Workspace) -> Reading:
    if not layout.has_data:
        raise _nothing_exported(layout.path)
    facts, devices = read_prof(layout, workspace.notes)
    loaders = companion_loaders(layout, workspace)
    if workspace.notes.errors and not loaders and not layout.main_files:
        raise CaptureError("\n".join(sorted(workspace.notes.errors)))
    if layout.traces:
        trace = Loader(partial(load_trace, layout.traces, workspace))
        loaders["src_trace"] = optional(trace, workspace.notes) if layout.kernel_tables else trace
    if layout.kernel_tables:
        table = CsvTable(workspace.sources["src_csv_kernels"], layout.kernel_tables, workspace)
        loaders["src_csv_kernels"] = Loader(table.load)
        loaders["src_csv_counters"] = late_rows_loader(partial(_counter_titles, table), after=("src_csv_kernels",))
    if not layout.traces:
        message = "The capture has no trace_view.json, so copies, events and the tasks of communication are missing."
        workspace.notes.add("no_trace", message)
    return Reading(facts, devices, loaders)


def _counter_titles(table: CsvTable) -> Rows:
    return [{"position": position, "title": title} for position, title in enumerate(table.counters, 1)]


def _nothing_exported(path: Path) -> CaptureError:
    return CaptureError(
        f"{path} has metadata but no data: no database, trace_view.json or kernel_details.csv in {FRAMEWORK_OUTPUT}/.\n"
        f"Export it on the profiled machine: torch_npu.profiler.profiler.analyse({str(path)!r})"
    )
