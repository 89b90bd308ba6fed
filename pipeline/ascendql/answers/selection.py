"""The part of a result that a question is about."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Selection:
    """Which rows count. A field that is None filters nothing."""

    step_id: int | None = None
    rank: int | None = None
    device_id: int | None = None
    capture_id: str | None = None

    def given(self) -> dict[str, int | str]:
        return {column: value for column, value in asdict(self).items() if value is not None}

    def __str__(self) -> str:
        return " and ".join(f"{column} {value}" for column, value in self.given().items())
