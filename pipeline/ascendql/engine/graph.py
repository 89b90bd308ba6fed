"""The stages in running order, with their columns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ascendql.engine.cache import digest
from ascendql.engine.names import OURS, USERS, stored_name
from ascendql.engine.stage import Stage


@dataclass(frozen=True)
class Stamp:
    """A column that the engine puts in front of every public table of phase 0 that lacks it."""

    type: str
    comment: str


@dataclass(frozen=True)
class Graph:
    stages: Mapping[str, Stage]
    macros: str
    macros_fingerprint: str

    def __getitem__(self, name: str) -> Stage:
        return self.stages[name]

    def __iter__(self) -> Iterator[Stage]:
        return iter(self.stages.values())

    def public(self, phase: int | None = None) -> list[Stage]:
        return [stage for stage in self if stage.public and phase in (None, stage.phase)]

    def stored_name(self, name: str) -> str:
        """What a result calls the table of this stage."""
        return stored_name(name, self._public_names)

    def stage_called(self, name: str) -> str:
        """The stage that a user means by this name."""
        displaced = name.removeprefix(OURS)
        return USERS + name if USERS + name in self.stages else displaced if USERS + displaced in self.stages else name

    @cached_property
    def _public_names(self) -> set[str]:
        return {stage.name for stage in self.public()}

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the meaning of any stage, and not with layout or comments."""
        stages = [(s.name, s.fingerprint, s.header.version, s.header.grain, s.header.into, s.public) for s in self]
        return digest(self.macros_fingerprint, sorted(stages, key=repr))

    def needed(self, targets: Iterable[str], given: Iterable[str] = ()) -> list[Stage]:
        """The targets and every stage that they depend on, in running order. The search stops at `given` tables."""
        stop, found = set(given), dict[str, Stage]()

        def visit(name: str) -> None:
            if name not in found:
                for other in () if name in stop else self[name].inputs:
                    visit(other)
                found[name] = self[name]

        for target in targets:
            visit(target)
        return list(found.values())
