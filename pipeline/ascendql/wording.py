"""The words of the summary, the findings and the report, from `wording.toml`."""

from functools import cache
from pathlib import Path

from ascendql.compat import tomllib
from ascendql.options import LANGUAGES


@cache
def _phrases() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def say(lang: str, key: str, /, **values: object) -> str:
    """The phrase `group.name`, filled in."""
    group, _, name = key.partition(".")
    return _phrases()[group][name][LANGUAGES.index(lang)].format_map(values)


def term(lang: str, group: str, value: str) -> str:
    """What a value of a table is called; one that has no phrase stands for itself."""
    return say(lang, f"{group}.{value}") if value in _phrases()[group] else value
