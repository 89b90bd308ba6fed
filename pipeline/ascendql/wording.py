"""The words of the summary, the findings and the report, from `wording.toml`."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ascendql.engine.stage import Stage, source
from ascendql.keeping import read_toml
from ascendql.options import LANGUAGES

_FILE = Path(__file__).with_suffix(".toml")
_COLUMNS = {"topic": "VARCHAR", "name": "VARCHAR", "position": "BIGINT", "lang": "VARCHAR", "text": "VARCHAR"}


@cache
def _phrases() -> dict[str, dict[str, Any]]:
    return read_toml(_FILE)


def say(lang: str, key: str, /, **values: object) -> str:
    """The phrase `group.name`, filled in."""
    group, _, name = key.partition(".")
    return str(_phrases()[group][name][LANGUAGES.index(lang)]).format_map(values)


def term(lang: str, group: str, value: str) -> str:
    """What a value of a table is called; one that has no phrase stands for itself."""
    return say(lang, f"{group}.{value}") if value in _phrases()[group] else value


def phrase_group(group: str) -> dict[str, list[str]]:
    return _phrases()[group]


class Phrase(str):
    """English text that can be said in the other languages too."""

    texts: dict[str, str]


def phrase(key: str, /, **values: object) -> Phrase:
    """A value may be a phrase itself."""
    made = Phrase(say("en", key, **values))
    made.texts = {lang: say(lang, key, **{n: in_language(lang, v) for n, v in values.items()}) for lang in LANGUAGES}
    return made


def in_language(lang: str, text: object) -> str:
    return text.texts[lang] if isinstance(text, Phrase) else str(text)


def phrase_source() -> Stage:
    """The part of the catalogue that stages read, through the macros `phrase` and `sentences`."""
    rows = (
        {"topic": topic, "name": name, "position": position, "lang": lang, "text": text}
        for topic, phrases in _stage_topics()
        for position, (name, texts) in enumerate(phrases.items())
        for lang, text in zip(LANGUAGES, texts, strict=True)
    )
    return source("phrases", "inputs", _FILE, "The words of findings and verdicts, in each language.", _COLUMNS, rows)


def _stage_topics() -> Iterator[tuple[str, dict[str, list[str]]]]:
    for topic in ("needs", "job"):
        yield topic, _phrases()[topic]
    for check, parts in _phrases()["check"].items():
        yield f"{check}.title", {"always": parts["title"]}
        yield f"{check}.message", parts["message"]
        yield f"{check}.remedy", parts["remedy"] | _phrases()["any_remedy"]
