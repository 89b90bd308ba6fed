"""The words of the page. A text in all languages is a list, in the order of `LANGUAGES`."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from ascendql.keeping import read_toml
from ascendql.options import LANGUAGES
from ascendql.units import with_micro_sign
from ascendql.wording import phrase_group

Words = list[str]

MAX_NAME, MAX_TEXT = 200, 2000
# The groups that the page takes from the catalogue of the summary and the findings.
_SHARED = ("page", "severity", "pipe", "activity", "reason", "quality", "loss", "job")


@cache
def catalogue() -> dict[str, dict[str, Words]]:
    own = read_toml(Path(__file__).with_name("phrases.toml"))
    return own | {group: phrase_group(group) | own.get(group, {}) for group in _SHARED}


def say(lang: str, key: str, /, **values: object) -> str:
    group, _, name = key.partition(".")
    return catalogue()[group][name][LANGUAGES.index(lang)].format_map(values)


def in_each_language(text: Callable[[str], str | None]) -> Words:
    """The summary writes `12.3ms` as the vendor does, and older results say `us`. The page writes neither."""
    texts = (with_micro_sign(clip(text(lang) or "", MAX_TEXT)) for lang in LANGUAGES)
    return [re.sub(r"(?<=\.\d{3})(?=ms\b)", " ", text, flags=re.ASCII).replace("。 ", "。") for text in texts]


def clip(text: str, limit: int = MAX_NAME) -> str:
    """A long text loses its middle: kernels and paths differ at both ends."""
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-limit // 2 :]}"
