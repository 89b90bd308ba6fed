"""The JSON and clock files beside a capture's databases."""

from __future__ import annotations

import json

from ascendql.demo.capture import Capture
from ascendql.demo.units import CORE_MHZ, TICK, US, Span


def write_metadata(
    capture: Capture, device: int | None, devices: list[int], span: Span, sync: int, ticks: int = 0
) -> None:
    directory = capture.path / ("host" if device is None else f"device_{device}")
    suffix = "" if device is None else f".{device}"
    correction = 0 if device is None else 146
    hardware = {
        "id": device,
        "env_type": 3,
        "ctrl_cpu_id": "ARMv8_Cortex_A55",
        "ctrl_cpu_core_num": 1,
        "ts_cpu_core_num": 0,
        "ai_cpu_core_num": 6,
        "ai_core_num": 24,
        "aiv_num": 48,
        "hwts_frequency": capture.settings.device_mhz,
        "aic_frequency": str(CORE_MHZ),
        "aiv_frequency": str(CORE_MHZ),
    }
    info = {
        "jobInfo": "NA",
        "version": "1.0",
        "OS": "Linux",
        "cpuCores": 1,
        "hostname": capture.hostname,
        "hwtype": "aarch64",
        "devices": "" if device is None else str(device),
        "CPU": [{"Id": 0, "Name": "HiSilicon", "Frequency": capture.settings.host_mhz, "Type": "TaishanV110"}],
        "DeviceInfo": [] if device is None else [hardware],
        "platform_version": "5",
        "pid": str(capture.pid),
        "memoryTotal": 1584499360,
        "netCardNums": 0,
        "netCard": [],
        "cpuNums": 192,
        "sysClockFreq": 100,
        "rank_id": capture.rank if len(devices) == 1 else -1,
        "pid_name": "python3",
        "drvVersion": 467731,
        "hostUid": str(capture.host_uid),
    }
    counters = not capture.settings.level0
    sample = {
        "ai_core_metrics": "PipeUtilizationExct" if counters else "",
        "ai_core_profiling": "on" if counters else "off",
        "ai_core_profiling_events": "0x416,0x417,0x9,0x302,0xc,0x303,0x54,0x55" if counters else "",
        "ai_core_profiling_mode": "task-based",
        "aiv_metrics": "PipeUtilization" if counters else "",
        "aiv_profiling": "on" if counters else "off",
        "aiv_profiling_events": "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55" if counters else "",
        "aiv_profiling_mode": "task-based",
        "app": "python3",
        "devices": "64" if device is None else str(device),
        "dynamic": "off",
        "host_profiling": int(device is None),
        "job_id": "64" if device is None else str(device),
        "llc_profiling": "read",
        "profLevel": "l1" if counters else "l0",
        "profiling_mode": "def_mode",
        "stars_acsq_task": "on",
        "ts_keypoint": "on",
    }
    files = {f"info.json{suffix}": compact(info), "sample.json": compact(sample)}
    for name, edge, time in (("start_info", "Begin", span[0]), ("end_info", "End", span[1] // US * US)):
        files[name + suffix] = compact(
            {
                f"collectionDate{edge}": capture.date(time).strftime("%Y-%m-%d %H:%M:%S.%f"),
                f"collectionTime{edge}": str(capture.wall(time) // US),
                "clockMonotonicRaw": str(capture.uptime + time),
            }
        )
    files[f"host_start.log{suffix}"] = (
        f"[{'Host' if device is None else f'Device{device}'}]\n"
        f"clock_monotonic_raw: {capture.uptime + sync - correction * (10 if capture.settings.host_mhz else 1)}\n"
        f"cntvct: {capture.counter + sync // 10}\ncntvct_diff: {correction}\n"
    )
    if device is not None:
        files[f"dev_start.log{suffix}"] = f"clock_monotonic_raw: {ticks * TICK}\ncntvct: {ticks}\n"
    for name, text in files.items():
        (directory / name).write_text(text)
        (directory / f"{name}.done").write_text(f"filesize:{len(text)}\n")
    (directory / "data").mkdir()
    (directory / "data" / "all_file.complete").touch()


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
