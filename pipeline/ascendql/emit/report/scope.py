"""The devices that the page lists, and those whose kernels and calls it holds too."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ascendql.answers.diagnosis import Finding
from ascendql.answers.summary import Device, Figures
from ascendql.emit.report.words import Words, clip, in_each_language, say
from ascendql.result.connection import open_views

Key = tuple[str | None, int | None]
_Item = TypeVar("_Item")

MAX_LISTED, MAX_DETAILED = 1024, 16
_NAMED_RANKS = re.compile(r"\b[Rr]anks? (\d+(?:, \d+)*)")
_HIGHEST_PEAK = """SELECT capture_id, device_id FROM memory_peaks
ORDER BY component = 'PTA' DESC, coalesce(allocated_bytes, reserved_bytes) DESC, rank, capture_id, device_id LIMIT 1"""


@dataclass(frozen=True)
class Scope:
    """The page knows a device by its place in `listed`."""

    listed: list[Device]
    detailed: set[Key]

    @cached_property
    def numbers(self) -> dict[Key, int]:
        return {key_of(device.figures): number for number, device in enumerate(self.listed)}

    @cached_property
    def captures(self) -> list[str]:
        """Tables with a row per task are read from these captures only, so a large job takes no longer than a few."""
        return sorted({capture_id for capture_id, _ in self.detailed if capture_id})

    def address(self, number: int) -> str:
        """What the page's address calls a device."""
        rank = self.listed[number].figures["rank"]
        return str(rank) if self._names["rank", rank] == 1 else f"d{number}"

    def label(self, number: int) -> Words:
        """The shortest name that tells a device from the others."""
        figures = self.listed[number].figures
        kind, value = _name_of(figures)
        capture = "" if self._names[kind, value] == 1 else f" · {clip(figures['capture_id'], 40)}"
        return in_each_language(lambda lang: say(lang, f"page.{kind}", **{kind: value}) + capture)

    @cached_property
    def _names(self) -> Counter[tuple[str, int]]:
        return Counter(_name_of(device.figures) for device in self.listed)


def _name_of(figures: Figures) -> tuple[str, int]:
    return ("device", figures["device_id"]) if figures["rank"] is None else ("rank", figures["rank"])


def key_of(figures: Figures) -> Key:
    return figures["capture_id"], figures["device_id"]


def choose_scope(out: Path, devices: Sequence[Device], findings: Iterable[Finding]) -> Scope:
    """The devices that the findings name are always kept. The others are spread evenly over the ranks."""
    every = {key_of(device.figures): device for device in devices if device.figures["device_id"] is not None}
    named: set[Key] = set()
    if len(every) > MAX_DETAILED:
        named = {key for finding in findings for key in named_devices(finding, every.values())}
        with open_views(out, ["memory_peaks"]) as connection:
            named |= set(connection.execute(_HIGHEST_PEAK).fetchall())
    others = [key for key in every if key not in named]
    detailed = (named & every.keys()) | set(spread(others, max(MAX_DETAILED - len(named), MAX_DETAILED // 4)))
    others = [key for key in others if key not in detailed]
    listed = detailed | set(spread(others, MAX_LISTED - len(detailed)))
    return Scope([device for key, device in every.items() if key in listed], detailed)


def named_devices(finding: Finding, devices: Iterable[Device]) -> list[Key]:
    """Its own device, then those of the ranks in its words. A rank that several jobs have names none."""
    by_rank: dict[int | None, list[Key]] = {}
    for device in devices:
        by_rank.setdefault(device.figures["rank"], []).append(key_of(device.figures))
    text = f"{finding.message} {finding.remedy}"
    ranks = [int(rank) for ranks in _NAMED_RANKS.findall(text) for rank in ranks.split(", ")]
    keys = [by_rank[rank][0] for rank in ranks if len(by_rank.get(rank, ())) == 1]
    return list(dict.fromkeys([(finding.capture_id, finding.device_id), *keys]))


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    size = min(len(items), most)
    return [items[number * len(items) // size] for number in range(size)]
