"""Adds the FRAMEWORK/ folder of torch_npu to a capture, or opens it alone."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascendql.capture.metadata import as_integer, as_rate, dig
from ascendql.capture.model import Reading, Workspace
from ascendql.capture.raw.damage import note
from ascendql.capture.raw.streams import framework_streams
from ascendql.errors import CaptureError

_OLD_FRAMES = ("torch.python_func_call", "torch.python_module_call")


def with_raw_framework(reading: Reading, folder: Path, info: Mapping[str, Any], workspace: Workspace) -> Reading:
    from ascendql.capture.raw.decode import Clock, Recorder, raw_loaders
    from ascendql.capture.raw.names import Names

    streams = framework_streams(folder)
    way_out = f"The vendor's parser may read them: torch_npu.profiler.profiler.analyse({str(folder.parent)!r})"
    for stream in streams:
        if stream.name.endswith(_OLD_FRAMES):
            message = f"holds Python frames in a layout from before 2024-10, which is not decoded. {way_out}"
            note(workspace.notes, stream, "layout_unknown", message, 1)
    found = _clock(reading.facts, info)
    if found is None:
        raise CaptureError(
            f"{folder} cannot be placed in time: beside it is neither a PROF_* folder with its metadata nor a "
            "profiler_info.json with start_info and end_info. Copy the whole capture folder from the profiled machine."
        )
    clock = Clock(*found)
    loaders = raw_loaders([Recorder(streams, clock, clock, way_out, Names())], workspace)
    return replace(reading, loaders={**reading.loaders, **loaders})


def _clock(prof: Mapping[str, Any], info: Mapping[str, Any]) -> tuple[float, int, int] | None:
    """The rate of the stamps in MHz, one stamp and its instant.

    The clock of PROF_* comes first. That of profiler_info.json mixes two monotonic clocks, and can be seconds off.
    """
    in_ticks = dig(info, "start_info", "syscnt_enable") is not False
    if prof.get("host_anchor_ns") is not None:
        instant = prof["host_anchor_ns"]
        if in_ticks:
            return prof["host_mhz"], prof["host_anchor_tick"], instant
        return 1000, instant - prof["wall_offset_ns"], instant
    mono, tick = (as_integer(dig(info, "start_info", key)) for key in ("start_monotonic", "start_cnt"))
    end, end_mono = (as_integer(dig(info, "end_info", key)) for key in ("collectionTimeEnd", "MonotonicTimeEnd"))
    mhz = as_rate(dig(info, "start_info", "freq"))
    if mono is None or end is None or end_mono is None or not 0 < (instant := mono + end - end_mono) < 2**62:
        return None
    if not in_ticks:
        return 1000, mono, instant
    return (mhz, tick, instant) if mhz and tick else None
