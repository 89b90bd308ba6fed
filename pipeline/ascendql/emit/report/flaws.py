"""The messages of the table `quality` in Chinese. Its stages and readers write them in English."""

import re
from functools import cache
from pathlib import Path

from ascendql.compat import tomllib
from ascendql.emit.report.tables import Table

_FILE = re.compile(r"(?P<file>.+?) (?:has|holds|lacks|is|was) ")


@cache
def explanations() -> dict[str, str | list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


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


def with_chinese(quality: Table) -> Table:
    rows = [[*row.values(), in_chinese(row["code"], row["message"] or "")] for row in quality.records()]
    return Table([*quality.columns, "chinese"], rows)
