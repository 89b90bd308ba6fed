"""Prints the summary of several devices as one table."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ascendql.answers.roster import DeviceKey, Roster
from ascendql.answers.summary import PARENTS, Device, Figures, Summary, mean_figures
from ascendql.cli.printing import print_command, print_paragraph, print_table, print_text
from ascendql.units import UNKNOWN, as_percent, scaled, share_of
from ascendql.wording import say

_NUMBER = re.compile(r"\d+\.\d+|inf(?=%)")
# A column is a time and what is shown of it.
_PLAIN = (
    *(("e2e", "ms"), ("computing", "ms"), ("computing", "%"), ("uncovered", "ms"), ("uncovered", "%")),
    *(("wait", "ms"), ("transmit", "ms"), ("free", "ms"), ("free", "%")),
)
_COMPARED = tuple((row, shown) for row in ("e2e", *PARENTS) for shown in ("ms", "diff"))


def print_ranks(out: Path, devices: list[Device], summaries: list[Summary], roster: Roster, lang: str) -> None:
    has_benchmark = any(device.benchmark for device in devices)
    columns = _COMPARED if has_benchmark else _PLAIN
    timed = [device for device in devices if device.figures["computing_ns"] is not None]
    named = [(roster.names([device.key], lang), device) for device in devices]
    if len(timed) > 1:
        benchmarks = [device.benchmark for device in timed if device.benchmark]
        theirs = mean_figures(benchmarks) if len(benchmarks) == len(timed) else None
        named.append((say(lang, "ranks.mean"), Device(mean_figures([device.figures for device in timed]), theirs)))
    # Captures of seconds do without their microseconds, to fit.
    digits = ",.3f" if max(device.figures["e2e_ns"] or 0 for device in devices) < 1e9 else ",.1f"
    headers = [
        shown if shown == "%" else say(lang, f"ranks.{row if shown == 'ms' else shown}") for row, shown in columns
    ]
    print_text(say(lang, "ranks.title", count=len(devices)) + "\n")
    print_table(["", *headers], ([name, *(_cell(one, *column, digits) for column in columns)] for name, one in named))
    print_text("\n" + say(lang, "ranks.diffs" if has_benchmark else "ranks.parts"))
    if 1 < len(timed) < len(devices):
        print_text(say(lang, "ranks.timed"))
    remarks: dict[DeviceKey, list[str]] = {
        (item.capture_id, item.device_id): [*verdict_lines(item.bottleneck), *item.notes] for item in summaries
    }
    for remark in remarks_by_device(remarks, roster, lang):
        print_paragraph(remark, "- ")
    busiest = max(devices, key=lambda device: device.figures["computing_ns"] or 0)
    command = f"ascendql summary {shlex.quote(str(out))} {roster.flags(busiest.key)}"
    print_command(command, say(lang, "ranks.one"))


def verdict_lines(bottleneck: str) -> list[str]:
    """The first four lines of a bottleneck text are the times; what follows are its warnings."""
    return [line.strip() for line in bottleneck.splitlines()[4:] if line.strip()]


def remarks_by_device(remarks: Mapping[DeviceKey, Sequence[str]], roster: Roster, lang: str) -> Iterator[str]:
    """Each remark once, with its devices. Of those that differ only in their figure, the largest stands for all."""
    alike: dict[str, dict[DeviceKey, str]] = defaultdict(dict)
    for key, texts in remarks.items():
        for text in texts:
            alike[_NUMBER.sub("", text)][key] = text
    for found in alike.values():
        text = max(found.values(), key=lambda one: list(map(float, _NUMBER.findall(one))))
        same = [key for key in found if found[key] == text]
        if others := [key for key in found if found[key] != text]:
            ended = text if text.endswith((".", "。")) else f"{text}."
            text = say(lang, "terminal.less", text=ended, where=roster.names(others, lang))
        yield text if len(same) == len(remarks) else say(lang, "terminal.on", where=roster.names(same, lang), text=text)


def _cell(device: Device, row: str, shown: str, digits: str) -> str:
    time, other = _time(device.figures, row), _time(device.benchmark, row)
    if shown == "%":
        return as_percent(share_of(time, _time(device.figures, "e2e")))
    if shown == "diff":
        return UNKNOWN if time is None or other is None else scaled(time - other, 1e6, f"+{digits}")
    return scaled(time, 1e6, digits)


def _time(figures: Figures | None, row: str) -> float | None:
    return figures[f"{row}_ns"] if figures else None
