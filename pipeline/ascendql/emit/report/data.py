"""All that the page knows, as one JSON value of bounded size."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ascendql.answers.roster import Roster
from ascendql.answers.summary import LEDGER_FIGURES, ROWLESS, ROWS, Device, Figures, is_too_free, mean_figures, notes
from ascendql.emit.report import words
from ascendql.emit.report.scope import Scope, key_of
from ascendql.emit.report.tables import Table, table_of
from ascendql.emit.report.words import clip, in_each_language
from ascendql.result.manifest import Manifest
from ascendql.wording import say

MAX_FAILED = 100
_TIMES = (*(f"{row}_ns" for row in (*ROWS, *ROWLESS, "communication")), "lead_in_ns", "unsplit_ns", "kernel_count")


def device_table(scope: Scope) -> Table:
    records = (
        {
            **device.figures,
            "address": scope.address(number),
            "label": scope.label(number),
            "is_detailed": key_of(device.figures) in scope.detailed,
        }
        for number, device in enumerate(scope.listed)
    )
    return table_of(records, ("address", "label", "rank", "is_detailed", *_TIMES))


def whole_run(devices: Sequence[Device], roster: Roster) -> dict[str, Any]:
    """The mean of the devices whose time can be divided, and the summary's notes on it."""
    timed = [device.figures for device in devices if device.figures["computing_ns"] is not None]
    counts = {"devices": sum(device.figures["device_id"] is not None for device in devices), "timed": len(timed)}
    if not timed:
        return {"mean": None, "counts": counts, "notes": in_each_language(lambda lang: "")}
    return {"mean": mean_figures(timed), "counts": counts, "notes": in_each_language(partial(_notes, timed, roster))}


def failures(manifest: Manifest) -> dict[str, Any]:
    failed = [entry for entry in manifest.captures if entry.status != "ok"]
    listed = [
        {"status": entry.status, "path": clip(entry.path), "errors": clip(" ".join(entry.errors), 600)}
        for entry in failed[:MAX_FAILED]
    ]
    return {"listed": listed, "all": len(failed)}


def encode(data: Mapping[str, Any], room: int) -> str:
    """For a script element. The stages bound their rows; should the whole not fit even so, the largest tables go."""
    tables = {name: _as_json({"columns": t.columns, "rows": t.rows}) for name, t in data["tables"].items()}
    rest = _as_json({name: value for name, value in data.items() if name != "tables"})
    sizes = {name: len(text.encode(errors="replace")) + len(name) + 8 for name, text in tables.items()}
    room -= len(rest.encode(errors="replace"))
    dropped: list[str] = []
    while sum(sizes.values()) > room and (needless := sizes.keys() - {"devices", "ranks", "cards"}):
        dropped.append(max(sorted(needless), key=sizes.__getitem__))
        del sizes[dropped[-1]]
    kept = ",".join(f'"{name}":{tables[name]}' for name in sizes)
    return f'{{"dropped":{_as_json(dropped)},"tables":{{{kept}}},{rest[1:]}'


def _as_json(value: object) -> str:
    """Without a `<`, no text can end the element or open a comment."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")


def _notes(timed: Sequence[Figures], roster: Roster, lang: str) -> str:
    """Notes that carry a figure would differ from device to device, so they are made from the mean."""
    mean = mean_figures([figures for figures in timed if figures["class_basis"]] or timed)
    shared = {name: mean[name] for name in ("e2e_ns", "uncovered_ns", "wait_ns", "transmit_ns", *LEDGER_FIGURES)}
    shared |= {f"{row}_ns": None for row in ROWLESS}
    devices = defaultdict(list)
    for figures in timed:
        too_free = [say(lang, "summary.too_free").capitalize()] if is_too_free(figures) else []
        for text in (*notes(Device({**figures, **shared}), lang), *too_free):
            devices[text].append(key_of(figures))
    return " ".join(
        text if len(keys) == len(timed) else words.say(lang, "page.on", where=clip(roster.names(keys, lang)), text=text)
        for text, keys in devices.items()
    )
