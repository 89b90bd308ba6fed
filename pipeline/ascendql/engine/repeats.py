"""The quick half of a search for rows that share a key."""

from collections.abc import Iterable

from ascendql.engine.quoting import identifier
from ascendql.engine.session import Connection


def may_repeat(cursor: Connection, rows: str, key: Iterable[str]) -> bool:
    """False if no two of `rows`, a FROM clause with an optional WHERE, have the same `key`.

    Sorting the keys' hashes takes a fifth of the time of grouping by them, and nearly always settles it.
    """
    hashes = cursor.execute(f"SELECT hash({', '.join(map(identifier, key))}) AS h {rows}").fetchnumpy()["h"]
    hashes.sort()
    return bool((hashes[1:] == hashes[:-1]).any())
