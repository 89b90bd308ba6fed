"""Opens a text export: a trace, a table of kernels, or as little as the framework's reports."""

from collections.abc import Callable
from functools import partial

from ascendql.capture.companions import companion_loaders, give_up, read_prof
from ascendql.capture.csvfile import CsvTable
from ascendql.capture.jsonfile import load_trace
from ascendql.capture.layout import FRAMEWORK_OUTPUT, Layout
from ascendql.capture.model import Notes, Reading, Workspace
from ascendql.engine.run import Loader
from ascendql.engine.session import Connection
from ascendql.engine.stage import Stage
from ascendql.errors import CaptureError
from ascendql.loaders import Rows, late_rows_loader

Load = Callable[[Connection, Stage], bool]


def read_text(layout: Layout, workspace: Workspace) -> Reading:
    if not layout.has_data:
        raise _nothing_exported(layout)
    facts, devices = read_prof(layout, workspace.notes)
    loaders = companion_loaders(layout, workspace)
    if workspace.notes.errors and not loaders and not layout.main_files:
        raise CaptureError("\n".join(sorted(workspace.notes.errors)))
    table = CsvTable(workspace.sources["src_csv_kernels"], layout.kernel_tables, workspace)
    main: dict[str, Load] = {"src_trace": partial(load_trace, layout.traces, workspace)} if layout.traces else {}
    loaders |= _unless_all_fail(main | ({"src_csv_kernels": table.load} if table.paths else {}), workspace.notes)
    if table.paths:
        loaders["src_csv_counters"] = late_rows_loader(partial(_counter_titles, table), after=("src_csv_kernels",))
    if not layout.traces:
        message = "The capture has no trace_view.json, so copies, events and the tasks of communication are missing."
        workspace.notes.add("no_trace", message)
    return Reading(facts, devices, loaders)


def _unless_all_fail(loads: dict[str, Load], notes: Notes) -> dict[str, Loader]:
    """The trace and the kernel table each have all kernels, so the capture fails only if neither can be read."""
    errors: list[str] = []

    def load(name: str, cursor: Connection, stage: Stage) -> bool:
        try:
            return loads[name](cursor, stage)
        except CaptureError as error:
            errors.append(str(error))
            if len(errors) == len(loads):
                raise CaptureError("\n".join(sorted(errors))) from None
            return give_up(error, notes, cursor, stage)

    return {name: Loader(partial(load, name)) for name in loads}


def _counter_titles(table: CsvTable) -> Rows:
    return [{"position": position, "title": title} for position, title in enumerate(table.counters, 1)]


def _nothing_exported(layout: Layout) -> CaptureError:
    path, is_mindspore = layout.path, layout.is_mindspore
    rank = layout.profiler_info.stem.removeprefix("profiler_info") if layout.profiler_info else ""
    database = f"ascend_{'mindspore' if is_mindspore else 'pytorch'}_profiler{rank}.db"
    call = "mindspore.Profiler.offline_analyse" if is_mindspore else "torch_npu.profiler.profiler.analyse"
    return CaptureError(
        f"{path} has metadata but no data: no {database}, trace_view.json or kernel_details.csv in "
        f"{FRAMEWORK_OUTPUT}/.\nExport it on the profiled machine: {call}({str(path)!r})"
    )
