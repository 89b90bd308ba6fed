"""How a run tells whoever is watching what it does."""

from typing import Protocol


class Watcher(Protocol):
    def step(self, what: str, done: int, total: int) -> None:
        """`done` of `total` parts of `what` are finished."""

    def warn(self, message: str) -> None: ...


class Quiet:
    """For callers from Python: no progress, and warnings through `warnings`."""

    def step(self, what: str, done: int, total: int) -> None:
        pass

    def warn(self, message: str) -> None:
        import warnings

        warnings.warn(message, stacklevel=2)
