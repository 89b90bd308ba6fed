"""The macro library. Creating every macro takes as long as several stages, so each is created when first needed."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

_DEFINITION = re.compile(r"^(?=CREATE MACRO )", re.MULTILINE)
# Texts and comments are matched too, so that nothing inside them is.
_CALL = re.compile(r"""'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/)|\b(\w+)\s*\(""")


@cache
def called_names(sql: str) -> list[str]:
    """Every name that is followed by a bracket. These include all the macros that `sql` calls."""
    return list(dict.fromkeys(filter(None, _CALL.findall(sql))))


def missing_macros(library: str, names: Iterable[str], made: set[str]) -> Iterator[str]:
    """CREATE statements for the macros among `names` and for the macros that they call. Updates `made`."""
    statements = macro_statements(library)
    for name in map(str.lower, names):
        if name in statements and name not in made:
            made.add(name)
            yield from missing_macros(library, called_names(statements[name]), made)
            yield statements[name]


@cache
def macro_statements(library: str) -> dict[str, str]:
    return {called_names(statement)[0].lower(): statement for statement in _DEFINITION.split(library)[1:]}
