"""The text export: the trace, three CSV files and the two communication reports."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

from ascendql.demo.device import Device
from ascendql.demo.kernels import Kernel, tensors
from ascendql.demo.pytorch.communication import matrix, report
from ascendql.demo.pytorch.records import COUNTERS, STREAM_POINTER, Allocation, Batch, Execution, Usage
from ascendql.demo.pytorch.trace import Trace, micros
from ascendql.demo.units import CORE_MHZ, NA, U32, US, Row, Span

Cells = dict[str, Any]

MIB = 2**20
CUBE_CORES = 24
TIMES = ("Accelerator Core", "Start Time(us)", "Duration(us)", "Wait Time(us)", "Block Dim")
TENSORS = tuple(f"{side} {what}" for side in ("Input", "Output") for what in ("Shapes", "Data Types", "Formats"))
TOTAL_TIMES = {"aic_total_time": "aicore_time", "aiv_total_time": "aiv_time"}
COUNTER_TITLES = tuple(TOTAL_TIMES.get(name, name) + "(us)" * name.endswith("_time") for name in COUNTERS)
LEVEL0_COLUMNS = ("Step Id", "Device_id", "Name", "Type", *TIMES)
KERNEL_COLUMNS = (
    *("Step Id", "Device_id", "Model ID", "Task ID", "Stream ID", "Name", "Type", "OP State", *TIMES),
    *("Mix Block Dim", "HF32 Eligible", *TENSORS, "Context ID"),
    *(title for title in COUNTER_TITLES if not title.startswith(("aiv_mac", "aiv_mte1"))),
    "cube_utilization(%)",
)
TOTALS = tuple(f"Total {kind}(MB)" for kind in ("Allocated", "Reserved", "Active"))
USAGE_COLUMNS = ("Component", "Timestamp(us)", *TOTALS, "Stream Ptr", "Device Type")
ALLOCATION_COLUMNS = (
    *("Name", "Size(KB)", "Allocation Time(us)", "Release Time(us)", "Active Release Time(us)"),
    *("Duration(us)", "Active Duration(us)"),
    *(f"{edge} {total}" for edge in ("Allocation", "Release") for total in TOTALS),
    *("Stream Ptr", "Device Type"),
)


def totals(usage: Usage) -> Row:
    return usage.allocated / MIB, usage.reserved / MIB, usage.allocated / MIB


class TextExport:
    def __init__(self, device: Device, folder: Path) -> None:
        self.device, self.folder, self.level0 = device, folder, device.settings.level0
        self.origin = device.capture.wall(0)
        self.place = STREAM_POINTER, f"NPU:{device.id}"
        self.trace = Trace(device, folder / "trace_view.json")
        self.files = ExitStack()
        self.columns = LEVEL0_COLUMNS if self.level0 else KERNEL_COLUMNS
        self.write_kernels = self.open_csv("kernel_details.csv", self.columns)
        self.write_usage = self.open_csv("memory_record.csv", USAGE_COLUMNS)
        self.write_allocations = self.open_csv("operator_memory.csv", ALLOCATION_COLUMNS)
        self.reports = [] if self.level0 else [self.open(f"communication{kind}.json") for kind in ("", "_matrix")]
        self.previous_end: int | None = None

    def open(self, name: str) -> TextIO:
        return self.files.enter_context((self.folder / name).open("w", encoding="utf-8", newline=""))

    def open_csv(self, name: str, columns: Row) -> Callable[[Iterable[Row]], None]:
        writer = csv.writer(self.open(name))
        writer.writerow(columns)
        return writer.writerows

    def instant(self, time: int) -> str:
        return micros(self.origin + time) + "\t"

    def write(self, batch: Batch) -> None:
        self.trace.write(batch)
        self.write_kernels(self.kernel_rows(batch))
        self.write_usage(
            (component, self.instant(usage.time), *totals(usage), *self.place)
            for usage in batch.usage
            for component in ("PTA", "PTA+GE")
        )
        self.write_allocations(map(self.allocation_row, batch.allocations))
        if self.reports and batch.collectives:
            entries = report(batch.collectives, self.origin), matrix(batch.collectives, self.device.rank)
            for file, entry in zip(self.reports, entries, strict=True):
                file.write(f'{", " if file.tell() else "{"}"step{batch.step}": {json.dumps(entry)}')

    def kernel_rows(self, batch: Batch) -> Iterator[Row]:
        rows: list[tuple[Span, Cells]] = [
            (run.span, self.kernel_cells(run, run.kernel)) for run in batch.executions if run.kernel
        ]
        for collective in batch.collectives:
            kind = NA if self.level0 else collective.transfer.op_type
            rows.append(
                (collective.transfer.span, {"Name": collective.name, "Type": kind, "Accelerator Core": "COMMUNICATION"})
            )
        for (start, end), cells in sorted(rows, key=itemgetter(0)):
            waited = 0 if self.previous_end is None else max(start - self.previous_end, 0)
            self.previous_end = end
            cells |= {"Step Id": batch.step, "Device_id": self.device.id, "Model ID": U32}
            cells |= {
                "Start Time(us)": self.instant(start),
                "Duration(us)": micros(end - start),
                "Wait Time(us)": micros(waited),
            }
            cells.setdefault("Block Dim", 0)
            yield tuple(cells.get(column, NA) for column in self.columns)

    def kernel_cells(self, execution: Execution, kernel: Kernel) -> Cells:
        if self.level0:
            return {"Name": execution.name}
        shapes = *tensors(kernel.inputs, kernel.data_type)[::-1], *tensors(kernel.outputs, kernel.data_type)[::-1]
        cells: Cells = {
            "Task ID": execution.task.id,
            "Stream ID": execution.task.stream.id,
            "Name": execution.name,
            "Type": kernel.op_type,
            "OP State": "dynamic",
            "Accelerator Core": kernel.core,
            "Block Dim": kernel.blocks,
            "Mix Block Dim": kernel.mix_blocks,
            "HF32 Eligible": "NO",
            **dict(zip(TENSORS, shapes, strict=True)),
            "Context ID": NA if execution.context == U32 else execution.context,
        }
        if execution.counters:
            cells.update(zip(COUNTER_TITLES, execution.counters, strict=True))
            cycles = (execution.span[1] - execution.span[0]) / US * CORE_MHZ * CUBE_CORES
            cells["cube_utilization(%)"] = round(100 * cells["aic_total_cycles"] / cycles, 3)
        return cells

    def allocation_row(self, allocation: Allocation) -> Row:
        operator, size, made, released = allocation
        times: Row = ("",) * 4
        if released:
            times = (self.instant(released.time),) * 2 + (micros(released.time - made.time),) * 2
        after = totals(released) if released else ("",) * 3
        return operator, size / 1024, self.instant(made.time), *times, *totals(made), *after, *self.place

    def close(self) -> None:
        self.trace.close()
        for file in self.reports:
            file.write("}")
        self.files.close()
