"""The fixed names of the numbers in raw records, from `codes.toml`."""

from functools import cache
from pathlib import Path

from ascendql.keeping import read_toml


def code_name(vocabulary: str, number: int) -> str:
    return _vocabularies().get(vocabulary, {}).get(number) or str(number)


@cache
def code_numbers(vocabulary: str) -> dict[str, int]:
    return {name: number for number, name in _vocabularies()[vocabulary].items()}


@cache
def _vocabularies() -> dict[str, dict[int, str]]:
    declared = read_toml(Path(__file__).with_name("codes.toml"))
    return {
        vocabulary: {
            number: name for first, names in listed.items() for number, name in enumerate(names.split(), int(first))
        }
        for vocabulary, listed in declared.items()
    }
