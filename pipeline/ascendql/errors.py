"""The errors that reach a user. Each message names the file, the cause and, where there is one, the next step."""

import traceback
from pathlib import Path


class AscendqlError(Exception):
    """Base of every error that is the user's to mend."""


class CaptureError(AscendqlError):
    """A capture cannot be read. With `device_id`, only that device is affected."""

    def __init__(self, message: str, device_id: int | None = None) -> None:
        super().__init__(message)
        self.device_id = device_id


class DatabaseError(CaptureError):
    """A database of a capture is broken."""


class StageError(AscendqlError):
    """A stage is malformed, failed, or broke its grain."""


class ResultError(AscendqlError):
    """A result folder cannot be opened or replaced."""


class ResourceError(AscendqlError):
    """Memory or disk ran out."""


class OutOfMemoryError(ResourceError):
    """Memory ran out, which doing less at once may mend."""


def own_fault(error: BaseException) -> str:
    """The message for an exception that nothing expected."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"ascendql failed with {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}: {error}\n"
        "This is a bug in ascendql. Please report it."
    )
