"""Opens a PROF_* folder by its slices."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascendql.capture.metadata import as_integer, read_json
from ascendql.capture.model import Notes, Reading, Workspace
from ascendql.capture.prof_metadata import Part, find_parts, read_prof_metadata
from ascendql.capture.raw.counters import formula_rows
from ascendql.capture.raw.damage import note
from ascendql.capture.raw.streams import HASHES, Stream, has_slices, part_streams
from ascendql.engine.run import Loader
from ascendql.errors import CaptureError
from ascendql.loaders import rows_loader

# By platform_version: whether the chip has cube and vector cores with counters of their own.
CHIPS = {5: True, 7: False}
_OTHER_CHIPS = {0: "310", 1: "910A", 4: "310P", 15: "950", 16: "950"}
# Older collectors wrote tasks, operators and calls into these, in other layouts.
_OLD_STREAMS = ("DATA_PREPROCESS", "runtime.", "Runtime.", "Framework.", "AclModule", "HCCL", "hwts", "aicore")
# The databases that a stream ends up in; any one will do.
_TABLES = {
    "host/api_event.data": ("api_event.db",),
    "host/compact.task_track": ("runtime.db",),
    "host/compact.node_basic_info": ("ge_info.db", "hccl.db"),
    "host/compact.hccl_op_info": ("hccl.db",),
    "device/stars_soc.data": ("ascend_task.db", "soc_log.db"),
}
# The split reader takes none of the databases that these end up in.
_FURTHER = (
    "host/additional.msproftx",
    "host/additional.task_memory_info",
    "device/hbm.data",
    "device/npu_mem.app",
    "device/npu_mem.data",
    "device/npu_module_mem.data",
)


def is_decodable(root: Path) -> bool:
    """Whether the slices can stand for the capture: the chips are known, and what has tables has slices too."""
    parts = find_parts(root)
    sliced = [part for part in parts if has_slices(part)]
    if not sliced or any(_has_records(part) for part in parts if part not in sliced):
        return False
    try:
        chips = {as_integer(_info(part).get("platform_version")) for part in sliced if part.device_id is not None}
    except CaptureError:
        return False
    return chips <= CHIPS.keys()


def missing_tables(root: Path) -> list[str]:
    """The databases that the vendor's parser would make of the slices, and that are absent or empty."""
    return [
        f"{part.path.name}/sqlite/{' or '.join(names)}"
        for part in find_parts(root)
        for kind in dict.fromkeys(stream.name for stream in part_streams(part) if stream.slices)
        if (names := _TABLES.get(kind)) and not any(_has_database(part, name) for name in names)
    ]


def slice_files(root: Path, beside_tables: bool) -> list[Path]:
    streams = [stream for part in find_parts(root) for stream in _streams(part, beside_tables)]
    return [path for stream in streams for path in stream.slices.values()]


def read_raw(root: Path, workspace: Workspace, may_be_empty: bool) -> Reading:
    parts = [part for part in find_parts(root) if part.device_id not in workspace.skipped]
    streams = {part: part_streams(part) for part in parts}
    if not may_be_empty and not workspace.skipped:
        _require_slices(root, streams)
    facts, devices = read_prof_metadata(parts)
    for part in parts:
        _note_gaps(part, streams[part], workspace.notes)
    formulas: list[dict[str, object]] = []
    for part, device in zip((part for part in parts if part.device_id is not None), devices, strict=True):
        device |= {"tasks_source": "derived", "comm_source": "derived"}
        if streams[part]:
            with part.blamed():
                _require_decodable(part, device, root)
                streams[part], rows = _counters(part, streams[part], device, workspace.notes)
            formulas += rows
    loaders = dict.fromkeys(("src_raw_formulas", "src_metric_names"), rows_loader(formulas))
    return Reading(facts, devices, _loaders(streams, facts, devices, workspace) | loaders)


def with_further_slices(reading: Reading, root: Path, workspace: Workspace) -> Reading:
    """Add to a capture's tables the records that are read only from slices: mstx, and samples of memory."""
    known = {device["device_id"] for device in reading.devices if device["chip_id"] in CHIPS and device["tick_mhz"]}
    streams = {part: _streams(part, True) for part in find_parts(root) if part.device_id in (None, *known)}
    if not known or not any(stream.name in _FURTHER for found in streams.values() for stream in found):
        return reading
    return replace(reading, loaders={**_loaders(streams, reading.facts, reading.devices, workspace), **reading.loaders})


def _streams(part: Part, beside_tables: bool) -> list[Stream]:
    return [stream for stream in part_streams(part) if not beside_tables or stream.name in (*_FURTHER, HASHES)]


def _loaders(
    streams: Mapping[Part, list[Stream]], facts: Mapping[str, Any], devices: list[dict[str, Any]], workspace: Workspace
) -> dict[str, Loader]:
    from ascendql.capture.raw.decode import Clock, Recorder, hashes_loader, raw_loaders
    from ascendql.capture.raw.names import read_names

    names = read_names([stream for found in streams.values() for stream in found], workspace.notes)
    clocks = {row["device_id"]: Clock(row["tick_mhz"], row["anchor_tick"], row["anchor_ns"]) for row in devices}
    clocks[None] = Clock(facts["host_mhz"], facts["host_anchor_tick"], facts["host_anchor_ns"])
    recorders = [
        Recorder(found, clocks[part.device_id], clocks[None], _way_out(part), names, str(_info(part).get("version")))
        for part, found in streams.items()
    ]
    return raw_loaders(recorders, workspace) | {"src_hashes": hashes_loader(names)}


def _way_out(part: Part) -> str:
    return f"The vendor's parser may read them, on a machine with CANN: msprof --export=on --output={part.path.parent}"


def _has_database(part: Part, name: str) -> bool:
    return (path := part.path / "sqlite" / name).is_file() and path.stat().st_size > 0


def _has_records(part: Part) -> bool:
    return any(_has_database(part, name) for names in _TABLES.values() for name in names)


def _info(part: Part) -> dict[str, Any]:
    return read_json(part.file("info.json"))


def _require_slices(root: Path, streams: Mapping[Part, list[Stream]]) -> None:
    if not any(stream.slices for found in streams.values() for stream in found):
        folders = " and ".join(f"{part.path.name}/data" for part in streams)
        raise CaptureError(
            f"{root} has no tables, and no slices in {folders}, so nothing was recorded.\n"
            "Check that the program ran on the NPU while the profiler was on, and that the whole folder was copied."
        )


def _require_decodable(part: Part, device: Mapping[str, Any], root: Path) -> None:
    if (chip := device["chip_id"]) not in CHIPS:
        product = f"an Ascend {_OTHER_CHIPS[chip]}" if chip in _OTHER_CHIPS else "a chip"
        raise CaptureError(
            f"{part.path} holds raw slices of {product} (platform_version {chip}), and ascendql decodes only those "
            "of the 910B, A3 and 310B.\n"
            f"Make its tables on a machine with CANN, then analyse it again: msprof --export=on --output={root}"
        )
    if device["tick_mhz"] is None:
        raise CaptureError(
            f"{part.file('info.json')} has no usable hwts_frequency, so times cannot be placed. "
            "Copy it again from its machine."
        )


def _note_gaps(part: Part, streams: list[Stream], notes: Notes) -> None:
    if not streams:
        message = f"{part.path.name}/data holds no slices, so nothing was recorded there."
        notes.add("nothing_recorded", message, device_id=part.device_id)
    for stream in streams:
        if stream.name.partition("/")[2].startswith(_OLD_STREAMS):
            message = f"holds records of an older collector, which are not decoded. {_way_out(part)}"
            note(notes, stream, "layout_unknown", message, len(stream.slices))


def _counters(
    part: Part, streams: list[Stream], device: Mapping[str, Any], notes: Notes
) -> tuple[list[Stream], list[dict[str, object]]]:
    """The streams to decode, and the formulas of the counters among them."""
    others = [stream for stream in streams if stream.name != "device/ffts_profile.data"]
    if others == streams:
        return streams, []
    sample = read_json(part.file("sample.json")) if part.file("sample.json").exists() else {}
    if sample.get("ai_core_profiling_mode") == "sample-based":
        # These counters were read at intervals, and belong to no kernel.
        return others, []
    return streams, list(formula_rows(part, sample, CHIPS[device["chip_id"]], _way_out(part), notes))
