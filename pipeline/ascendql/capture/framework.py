"""What a framework's profiler records about the run: its rank, its settings and its communication groups."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ascendql.capture.companions import doing_without
from ascendql.capture.layout import Layout
from ascendql.capture.metadata import as_integer, as_rank, dig, known, members, read_json
from ascendql.capture.model import Notes, Reading
from ascendql.capture.unified import PARSER_ENVIRONMENT
from ascendql.loaders import rows_loader

_COUNTER_GROUPS = {"L0B_AND_WIDTH": "MemoryL0", "MEMORY_BANDWIDTH": "Memory", "MEMORY_UB": "MemoryUB"}


def with_framework(reading: Reading, layout: Layout, notes: Notes) -> Reading:
    """Add the two JSON files at the top of a *_ascend_pt folder. Their rank and level override the database's."""
    info = read_or_note(layout.profiler_info, notes)
    job = {**reading.job_metadata, **read_or_note(layout.job_metadata, notes)}
    in_name = re.findall(r"\d+", layout.profiler_info.name) if layout.profiler_info else []
    ranks = map(
        as_rank, (info.get("rank_id"), *in_name, reading.facts.get("rank"), dig(job, "distributed_args", "rank"))
    )
    rank = next((rank for rank in ranks if rank is not None), None)
    facts = known(_window(info)) | known(reading.facts) | known(_collected(info)) | {"rank": rank}
    facts["has_framework"] = layout.profiler_info is not None
    devices = reading.devices
    if len(devices) == 1 and rank is not None and (layout.profiler_info or devices[0].get("rank") is None):
        devices = [devices[0] | {"rank": rank}]
    settings = list(_settings(info, job))
    if layout.is_mindspore or "profiler_parameters" in info:
        settings.append({"scope": "profiler", "name": "framework", "value": "mindspore"})
    loaders = {"src_settings": rows_loader(settings), "src_groups": rows_loader(_groups(job))}
    return replace(reading, facts=facts, devices=devices, loaders={**reading.loaders, **loaders})


def read_or_note(path: Path | None, notes: Notes) -> dict[str, Any]:
    with doing_without(notes):
        return read_json(path) if path else {}
    return {}


def _collected(info: dict[str, Any]) -> dict[str, object]:
    # MindSpore keeps the same settings under another key, without the leading underscores.
    settings = {name.lstrip("_"): value for name, value in _profiler_settings(info).items()}
    level = re.search(r"Level(\d)", str(settings.get("profiler_level")))
    metrics = str(settings.get("aic_metrics") or "NONE").removeprefix("ACL_AICORE_")
    group = _COUNTER_GROUPS.get(metrics, metrics.title().replace("_", "") if metrics.isupper() else metrics)
    has_host = "CPU" in str(settings.get("activities", "CPU"))
    return {
        "level": int(level[1]) if level else None,
        "is_minimal": level[1] == "0" and not has_host if level else None,
        "counter_group": None if group.endswith("None") else group,
        "cann_version": info.get("cann_version"),
    }


def _window(info: dict[str, Any]) -> dict[str, object]:
    """The time of collection. Only its end is stored on the wall clock, so its start is worked out from its length."""
    end = as_integer(dig(info, "end_info", "collectionTimeEnd"))
    first = as_integer(dig(info, "start_info", "start_monotonic"))
    last = as_integer(dig(info, "end_info", "MonotonicTimeEnd"))
    return {"begin_ns": end - (last - first) if end and first and last else None, "end_ns": end}


def _profiler_settings(info: dict[str, Any]) -> dict[str, Any]:
    return (
        members(info, "profiler_parameters")
        | members(info, "config", "common_config")
        | members(info, "config", "experimental_config")
    )


def _settings(info: dict[str, Any], job: dict[str, Any]) -> Iterator[dict[str, object]]:
    versions = {name: value for name, value in info.items() if name.endswith("_version")}
    scopes = {
        "profiler": versions | _profiler_settings(info),
        "environment": members(job, "ENV_VARIABLES"),
        "parser_environment": {} if "ENV_VARIABLES" in job else members(job, PARSER_ENVIRONMENT),
        "parallelism": members(job, "distributed_args"),
    }
    for scope, settings in scopes.items():
        for name, value in settings.items():
            text = value if isinstance(value, str) else "" if value is None else json.dumps(value)
            yield {"scope": scope, "name": name, "value": text}


def _groups(job: dict[str, Any]) -> Iterator[dict[str, object]]:
    for name, group in members(job, "parallel_group_info").items():
        listed = dig(group, "global_ranks")
        ranks = {rank for rank in map(as_rank, listed if isinstance(listed, list) else []) if rank is not None}
        yield {"group_name": name, "role": dig(group, "group_name"), "global_ranks": sorted(ranks)}
