"""The simulation's own totals, against which an analysis can be checked."""

from __future__ import annotations

from typing import Any

from ascendql.demo.device import Device
from ascendql.demo.settings import Conditions, Settings
from ascendql.demo.steps import write_steps
from ascendql.demo.units import U32


def close_device(device: Device) -> dict[str, Any]:
    unrun = [task for task in device.recorded if not task.ran]
    if device.settings.derived:
        for task in unrun:
            device.tables.add(
                "AscendTask", task.model, -1, task.stream.id, task.id, U32, task.batch, -1, -1, task.host_type,
                "UNKNOWN", task.connection,
            )  # fmt: skip
        everything = sum(map(sum, device.op_times.values()))
        for name, times in sorted(device.op_times.items(), key=lambda item: -max(item[1])):
            total = sum(times)
            device.tables.add(
                "HcclOpReport", name, len(times), total, min(times), round(total / len(times), 6), max(times),
                round(100 * total / everything, 6),
            )  # fmt: skip
    write_steps(device)
    device.flush()
    device.tables.close()
    first, last = device.extent or (0, 0)
    totals = device.totals
    return {
        "device": device.id,
        "rank": device.rank,
        "tasks": totals["executions"] + len(unrun),
        "tasks_never_run": len(unrun),
        "collection_begin_ns": device.capture.wall(device.begin),
        "task_type_ns": {name: device.nanos(time) for name, time in sorted(device.by_core.items())},
        "op_type_ns": {name: device.nanos(time) for name, time in sorted(device.by_op.items())},
        "communication_ops": {
            name: {"count": len(times), "total_ns": device.nanos(sum(times))}
            for name, times in sorted(device.op_times.items())
        },
        "compute_ns": device.nanos(totals["compute"]),
        "communication_ns": device.nanos(totals["communication"]),
        "overlapped_ns": device.nanos(totals["compute"] + totals["communication"] - totals["busy"]),
        "communication_not_overlapped_ns": device.nanos(totals["busy"] - totals["compute"]),
        "free_ns": device.nanos(last - first - totals["busy"]),
        "first_task_start_ns": device.wall(first),
        "last_task_end_ns": device.wall(last),
        "steps": [
            {
                "model": step.model,
                "index": step.index,
                "start_ns": device.wall(step.start),
                "end_ns": device.wall(step.end),
            }
            for step in device.iterations
        ],
    }


def planted(settings: Settings) -> dict[str, Any]:
    """The form and the conditions, where they are not the defaults."""
    plain = Settings(settings.scenario, settings.seed, settings.tasks, settings.ranks)
    names = [name for name in ("form", *Conditions.__annotations__) if getattr(settings, name) != getattr(plain, name)]
    names += [f"{name}_ns" for name in ("stall", "late_start") if name in names]
    return {name: getattr(settings, name) for name in names}
