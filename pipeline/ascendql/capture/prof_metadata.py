"""The metadata of a PROF_* folder: chips, ranks and clocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from ascendql.capture.metadata import as_integer, as_rank, as_rate, dig, read_json, read_log, required_integer
from ascendql.errors import CaptureError

DEVICE_FOLDER = re.compile(r"device_(\d{1,9})")
# From this driver on, and except on these chips, device tasks can be given a batch id.
_BATCH_DRIVER, _CHIPS_WITHOUT_BATCHES = 467473, (0, 2, 11)


@dataclass(frozen=True)
class Part:
    """`host/` or one `device_N/`. Each has its own copy of the metadata, with its own clock readings."""

    path: Path
    device_id: int | None

    def file(self, name: str) -> Path:
        """A device's files end in its number, as in `info.json.0`."""
        suffix = "" if self.device_id is None else f".{self.device_id}"
        found = sorted(path for path in self.path.glob(f"{name}*") if re.fullmatch(r"(\.\d+)?", path.name[len(name) :]))
        return found[0] if found else self.path / f"{name}{suffix}"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Mark an error as this device's alone."""
        try:
            yield
        except CaptureError as error:
            error.device_id = self.device_id
            raise


def find_parts(root: Path) -> list[Part]:
    """The host, if it is there, then the devices by number."""
    devices = [(int(m[1]), path) for path in root.iterdir() if (m := DEVICE_FOLDER.fullmatch(path.name))]
    parts = [Part(root / "host", None), *(Part(path, number) for number, path in sorted(devices))]
    return [part for part in parts if part.path.is_dir()]


def read_prof_metadata(parts: list[Part]) -> tuple[dict[str, object], list[dict[str, object]]]:
    """The row of `src_capture` and the rows of `src_devices`, with every instant in ns since the epoch."""
    host, devices = parts[0], [part for part in parts if part.device_id is not None]
    first = devices[0] if devices else host
    # One offset for all folders: their own differ by microseconds, which would put tasks before their launches.
    with first.blamed():
        wall_us, mono_ns = _start(first)
        sample = read_json(first.file("sample.json")) if first.file("sample.json").exists() else {}
    offset = wall_us * 1000 - mono_ns
    with host.blamed():
        info = read_json(host.file("info.json"))
        host_mhz = as_rate(dig(info, "CPU", 0, "Frequency"))
        anchor_mono, anchor_tick = _anchor(host, host_mhz)
        counted = host_mhz not in (None, 1000)
        host_wall_us, host_mono_ns = _start(host)
        end_mono = as_integer(_end(host).get("clockMonotonicRaw"))
        level = re.fullmatch(r"l(?:evel)?(\d)", str(sample.get("profLevel", sample.get("prof_level"))))
        facts: dict[str, object] = {
            "host": info.get("hostname"),
            "pid": as_integer(info.get("pid")),
            "cann_version": info.get("cannVersion"),
            "level": int(level[1]) if level else None,
            "counter_group": sample.get("ai_core_metrics") or None,
            "wall_offset_ns": offset,
            "begin_ns": host_mono_ns + offset,
            # The vendor's timeline puts host events on the host's own offset.
            "host_skew_ns": host_wall_us * 1000 - host_mono_ns - offset,
            "end_ns": None if end_mono is None else end_mono + offset,
            # Without a counter rate, host "ticks" are monotonic nanoseconds already.
            "host_mhz": host_mhz if counted else 1000,
            "host_anchor_tick": anchor_tick if counted else anchor_mono,
            "host_anchor_ns": anchor_mono + offset,
        }
    return facts, [_device(part, offset) for part in devices]


def _device(part: Part, offset: int) -> dict[str, object]:
    with part.blamed():
        info = read_json(part.file("info.json"))
        hardware: Any = dig(info, "DeviceInfo", 0)
        chip, rank = as_integer(info.get("platform_version")), as_rank(info.get("rank_id"))
        device_log = part.file("dev_start.log")
        wall_us, mono_ns = _start(part)
        end_us = as_integer(_end(part).get("collectionTimeEnd"))
        return {
            "device_id": part.device_id,
            "rank": rank,
            "chip_id": chip,
            "cube_cores": as_integer(dig(hardware, "ai_core_num")),
            "vector_cores": as_integer(dig(hardware, "aiv_num")),
            "core_mhz": as_rate(dig(hardware, "aic_frequency")),
            "tick_mhz": as_rate(dig(hardware, "hwts_frequency")),
            "anchor_tick": required_integer(device_log, read_log(device_log), "cntvct"),
            "anchor_ns": _anchor(part, as_rate(dig(info, "CPU", 0, "Frequency")))[0] + offset,
            "begin_ns": mono_ns + offset,
            "end_ns": None if end_us is None else mono_ns + offset + (end_us - wall_us) * 1000,
            # The vendor holds the folder's own offset as a double, in microseconds.
            "skew_ns": int(Decimal(repr(wall_us - mono_ns / 1000)) * 1000) - offset,
            "has_batches": chip not in _CHIPS_WITHOUT_BATCHES
            and (as_integer(info.get("drvVersion")) or 0) >= _BATCH_DRIVER,
        }


def _start(part: Part) -> tuple[int, int]:
    """The start of collection, in wall microseconds and in monotonic nanoseconds."""
    path = part.file("start_info")
    fields = read_json(path)
    return required_integer(path, fields, "collectionTimeBegin"), required_integer(path, fields, "clockMonotonicRaw")


def _end(part: Part) -> dict[str, Any]:
    """An interrupted run has no end_info."""
    path = part.file("end_info")
    return read_json(path) if path.exists() else {}


def _anchor(part: Part, host_mhz: float | None) -> tuple[int, int]:
    """The point at which the counters were synchronised, in monotonic nanoseconds and in host ticks."""
    path = part.file("host_start.log")
    log = read_log(path)
    correction = round((as_integer(log.get("cntvct_diff")) or 0) * 1000 / (host_mhz or 1000))
    return required_integer(path, log, "clock_monotonic_raw") + correction, required_integer(path, log, "cntvct")
