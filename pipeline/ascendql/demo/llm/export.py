"""Writes one rank of a simulated model as torch_npu.profiler exports it at level 1, without counters."""

from __future__ import annotations

import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ascendql.demo.kernels import CUBE, MIX_CUBE
from ascendql.demo.llm.program import CUBE_CORES, Program, Shape, Work
from ascendql.demo.llm.timeline import Run, Timeline
from ascendql.demo.pytorch.metadata import ENVIRONMENT
from ascendql.demo.pytorch.text import TENSORS, TIMES
from ascendql.demo.pytorch.trace import SORT_INDEXES, Json, micros
from ascendql.demo.units import CORE_MHZ, NA, U32, US, Row

ORIGIN_NS = 1_783_623_347_000_000_000
_COLUMNS = ("Device_id", "Model ID", "Task ID", "Stream ID", "Name", "Type", "OP State", *TIMES, *TENSORS)
_EAGER_STREAM, _GRAPH_STREAM, _GRAPH = 2, 40, 1


def write_capture(out: Path, scenario: str, program: Program, timeline: Timeline) -> Path:
    rank = program.rank
    capture = out / f"node0_{4100 + rank}_20260709185547342_ascend_pt"
    folder = capture / "ASCEND_PROFILER_OUTPUT"
    folder.mkdir(parents=True)
    export = _Export(program)
    with (folder / "kernel_details.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *(export.add(number, run) for number, run in enumerate(timeline.runs))])
    export.synchronize(timeline)
    (folder / "trace_view.json").write_text(json.dumps([*export.events, *export.frame(timeline)]))
    level = {"_profiler_level": "Level1", "_aic_metrics": "ACL_AICORE_NONE", "_export_type": ["text"]}
    activities = {"activities": ["ProfilerActivity.CPU", "ProfilerActivity.NPU"]}
    info = {"config": {"common_config": activities, "experimental_config": level}, "rank_id": rank}
    (capture / f"profiler_info_{rank}.json").write_text(json.dumps(info))
    (capture / "profiler_metadata.json").write_text(json.dumps(_metadata(program)))
    (out / "truth.json").write_text(json.dumps(_truth(scenario, program, timeline)) + "\n")
    return capture


class _Export:
    def __init__(self, program: Program) -> None:
        self.program, self.device, self.pid = program, program.rank % 8, 4100 + program.rank
        self.pids = {"Python": self.pid, "CANN": self.pid << 10 | SORT_INDEXES["CANN"] << 5 | 31}
        for name, index in (*SORT_INDEXES.items(), ("AI Core Freq", 14)):
            self.pids.setdefault(name, self.pid << 10 | index << 5 | self.device)
        self.events: list[Json] = []
        self.counts = Counter[object]()

    def draw(self, process: str, thread: int, name: str, start: int, end: int, args: Json) -> None:
        times = {"ts": micros(ORIGIN_NS + start), "dur": (end - start) / US}
        self.events.append({"name": name, "pid": self.pids[process], "tid": thread, "ph": "X", **times, "args": args})

    def add(self, connection: int, run: Run) -> Row:
        """Draw the work and its launch, and return its row of the kernel table."""
        work = run.work
        key = run.step if work.is_replayed else work.group if work.core == "COMMUNICATION" else None
        number = self.counts[key]
        self.counts[key] += 1
        times = (work.core, micros(ORIGIN_NS + run.start) + "\t", micros(run.end - run.start), 0)
        if work.core == "COMMUNICATION":
            name = f"{work.op_type}_{int(str(key).rpartition('_')[2]):03}_{number}_1"
            args = {"connection_id": connection, "model id": U32, "data_type": "BFP16", "count": work.inputs[0][0]}
            self.draw("Communication", 10 * list(self.program.groups).index(str(key)), name, run.start, run.end, args)
            row: Row = (self.device, U32, NA, NA, name, work.op_type, NA, *times, 0, *[NA] * len(TENSORS))
        else:
            # A Triton kernel has neither shapes nor a state, nor a model id when it is replayed.
            is_triton = not work.inputs
            name = work.op_type if is_triton else f"{work.api or 'aclnn' + work.op_type}_{work.op_type}_{work.op_type}"
            model = _GRAPH if work.is_replayed and not is_triton else U32
            stream, task = _GRAPH_STREAM if work.is_replayed else _EAGER_STREAM, number % 65536
            args = {"Model Id": model, "Task Type": work.core, "Physic Stream Id": stream, "Task Id": task}
            args |= {"Batch Id": number // 65536, "Subtask Id": U32}
            args["connection_id"] = -1 if work.is_replayed else connection
            self.draw("Ascend Hardware", stream, name, run.start, run.end, args)
            state = NA if is_triton else "static" if work.is_replayed else "dynamic"
            blocks = CUBE_CORES * (1 if work.core in (CUBE, MIX_CUBE) else 2)
            tensors = (*_tensors(work.inputs, work), *_tensors(work.outputs, work))
            row = (self.device, model, task, stream, name, work.op_type, state, *times, blocks, *tensors)
        if not work.is_replayed or number == 0:
            level, call = ("acl", "aclmdlRIExecuteAsync") if work.is_replayed else ("node", "launch")
            args = {"Thread Id": self.pid, "Mode": call, "level": level, "id": call, "item_id": name}
            title = f"AscendCL@{call}" if work.is_replayed else "Node@launch"
            self.draw("CANN", self.pid, title, run.launch - 4 * US, run.launch, args | {"connection_id": connection})
        return row

    def synchronize(self, timeline: Timeline) -> None:
        """After a step's last launch, the host waits for the device."""
        call = "aclrtSynchronizeStream"
        for step, launch in {run.step: run.launch for run in timeline.runs}.items():
            args = {"Thread Id": self.pid, "Mode": "ACL_RTS", "level": "acl", "id": call, "item_id": "0"}
            args["connection_id"] = len(timeline.runs) + step
            self.draw("CANN", self.pid, f"AscendCL@{call}", launch + US, timeline.steps[step - 1][1], args)

    def frame(self, timeline: Timeline) -> Iterator[Json]:
        """The steps, the clock, and the names of processes and threads."""
        for number, (start, end) in enumerate(timeline.steps if self.program.marks_steps else (), 1):
            times = {"ts": micros(ORIGIN_NS + start), "dur": (end - start) / US, "cat": "cpu_op"}
            yield {"name": f"ProfilerStep#{number}", "pid": self.pid, "tid": self.pid, "ph": "X", **times, "args": {}}
        clock = {"pid": self.pids["AI Core Freq"], "tid": 0, "ts": micros(ORIGIN_NS), "args": {"MHz": CORE_MHZ}}
        yield {"name": "AI Core Freq", "ph": "C", **clock}
        for name in ("Python", "CANN", "Ascend Hardware", "Communication", "AI Core Freq"):
            place = {"pid": self.pids[name], "tid": 0, "ph": "M"}
            label = "CPU" if name in ("Python", "CANN") else f"NPU {self.device}"
            yield {"name": "process_name", **place, "args": {"name": name}}
            yield {"name": "process_labels", **place, "args": {"labels": label}}
        for number, group in enumerate(self.program.groups):
            place = {"pid": self.pids["Communication"], "tid": 10 * number, "ph": "M"}
            yield {"name": "thread_name", **place, "args": {"name": f"Group {group} Communication"}}


def _tensors(shapes: tuple[Shape, ...], work: Work) -> Row:
    if not shapes:
        return NA, NA, NA
    text = ";".join(",".join(map(str, shape)) for shape in shapes)
    return f'"{text}"', ";".join([work.data_type] * len(shapes)), ";".join(["ND"] * len(shapes))


def _metadata(program: Program) -> dict[str, Any]:
    sizes = {f"{name}_parallel_size": size for name, size in program.sizes.items()}
    world = program.sizes["pipeline_model"] * program.sizes["data"]
    return {
        "ENV_VARIABLES": ENVIRONMENT,
        "distributed_args": sizes | {"rank": program.rank, "world_size": world},
        "parallel_group_info": {
            group: {"group_name": role, "group_rank": ranks.index(program.rank), "global_ranks": ranks}
            for group, (role, ranks) in program.groups.items()
        },
    }


def _truth(scenario: str, program: Program, timeline: Timeline) -> dict[str, Any]:
    kernels = [run.work for run in timeline.runs if run.work.core != "COMMUNICATION"]
    waits = Counter[str]()
    for run in timeline.runs:
        if run.work.group:
            waits[program.groups[run.work.group][0]] += run.wait
    steps = [
        {
            "kind": step.kind,
            "tokens": step.tokens,
            "flops": sum(work.flops for work in step.work if work.part.phase != "recompute"),
            "replayed_kernels": sum(work.is_replayed for work in step.work),
            "kernels": sum(work.core != "COMMUNICATION" for work in step.work),
        }
        for step in program.steps
    ]
    parts = [work.part for work in kernels]
    return {"scenario": scenario, "rank": program.rank, "wait_ns_by_role": waits, "steps": steps, "kernel_parts": parts}
