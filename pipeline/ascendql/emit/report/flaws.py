"""The table `quality` as the page shows it. Stages and readers write its messages in English only."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ascendql.answers.roster import Roster
from ascendql.emit.report.tables import Table, table_of
from ascendql.emit.report.words import Words, clip, in_each_language
from ascendql.keeping import read_toml
from ascendql.units import with_micro_sign

_FILE = re.compile(r"(?P<file>.+?) (?:has|holds|lacks|is|was) ")


@cache
def explanations() -> dict[str, str | list[str]]:
    return read_toml(Path(__file__).with_suffix(".toml"))


def in_chinese(code: str, message: str) -> str | None:
    """None for a code of a user's own, or a message that does not fill the blanks."""
    entry = explanations().get(code)
    if entry is None:
        return None
    pattern, text = ("", entry) if isinstance(entry, str) else entry
    matches = _FILE.match(message), re.search(pattern, message)
    try:
        return text.format_map({name: part for match in matches if match for name, part in match.groupdict().items()})
    except KeyError:
        return None


def flaw_table(quality: Table, roster: Roster) -> Table:
    """The rows of `report_quality`, with their places in words."""
    columns = [column for column in quality.columns if column != "places"]
    records = quality.records()
    for row in records:
        message = with_micro_sign(row["message"] or "")
        row |= {"message": message, "chinese": in_chinese(row["code"], message), "where": _where(row["places"], roster)}
    return table_of(records, (*columns, "chinese", "where"))


def _where(places: Iterable[Mapping[str, Any]], roster: Roster) -> Words:
    """Empty for a flaw of all devices. A flaw without a device is one of all devices of its capture."""
    named = {(place["capture_id"], place["device_id"]) for place in places}
    keys = [key for key in roster.devices if key in named or (key[0], None) in named]
    return in_each_language(
        lambda lang: clip(roster.names(keys or named, lang)) if len(keys) < len(roster.devices) else ""
    )
