"""The files that speak of a whole result, written once its tables and its manifest are there."""

import json
from dataclasses import asdict
from pathlib import Path

from ascendql.options import Options
from ascendql.summary import read_devices, summarize

SUMMARY = "summary.json"


def whole_files(options: Options) -> list[str]:
    return [SUMMARY]


def write_whole_files(out: Path, options: Options, benchmark: Path | None) -> None:
    devices = read_devices(out, benchmark)
    summaries = [asdict(summarize(device, options.lang)) for device in devices]
    (out / SUMMARY).write_text(json.dumps(summaries, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
