"""Which large tables a run still holds, and for whom."""

from collections import defaultdict
from collections.abc import Mapping, Sequence


class Holdings:
    """`reads` gives the tables that each piece of work reads. Callers take turns."""

    def __init__(self, reads: Mapping[str, Sequence[str]]) -> None:
        self._readers: dict[str, set[str]] = defaultdict(set)
        for name, tables in reads.items():
            for table in tables:
                self._readers[table].add(name)
        # By large table, the pieces that have yet to read it, themselves or through views.
        self._awaited: dict[str, set[str]] = {}

    def finish(self, name: str, is_view: bool = False, is_large: bool = False) -> list[str]:
        """Record that a piece is done. Return the large tables that now have no reader left."""
        if is_large:
            self._awaited[name] = set(self._readers[name])
        for pieces in self._awaited.values():
            if is_view and name in pieces:
                pieces |= self._readers[name]
            pieces.discard(name)
        unused = [table for table, pieces in self._awaited.items() if not pieces]
        for table in unused:
            del self._awaited[table]
        return unused

    def last_readers(self) -> set[str]:
        """The pieces whose end would free a large table."""
        return {name for pieces in self._awaited.values() if len(pieces) == 1 for name in pieces}
