"""A private UTF-8 copy of a text file. DuckDB's readers take one encoding and stop at the first invalid byte."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ascendql.capture.model import Workspace
from ascendql.errors import CaptureError

MAX_EVENT_BYTES = 16 << 20
_CHUNK = 1 << 20


@contextmanager
def utf8_copy(path: Path, workspace: Workspace) -> Iterator[Path]:
    """The copy has plain line ends and no byte order mark. A reader's error inside the block names `path`."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
    except OSError as error:
        raise CaptureError(f"{path} cannot be read: {error.strerror}.") from None
    with tempfile.TemporaryDirectory(dir=workspace.scratch) as folder:
        copy, replaced = Path(folder) / "copy", 0
        with path.open(encoding=encoding, errors="replace") as source, copy.open("w", encoding="utf-8") as target:
            while chunk := source.read(_CHUNK):
                replaced += chunk.count("\ufffd")
                target.write(chunk)
        try:
            yield copy
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise CaptureError(f"{path} cannot be read: {_cause(error, copy)}.") from None
    message = f"{path} holds bytes that are not UTF-8 (a GBK file?); each became U+FFFD. Save it as UTF-8 to keep them."
    workspace.notes.add("invalid_utf8", message, replaced)


def _cause(error: duckdb.Error, copy: Path) -> str:
    """The reader's account of the fault, without its advice on options that a user cannot set."""
    if "maximum_object_size" in str(error):
        return f"it has an event larger than the limit of {MAX_EVENT_BYTES >> 20} MiB, which no profiler writes"
    text = str(error).partition("Error: ")[2].replace(f' in file "{copy}"', "").replace(f' "{copy}"', "")
    lines = text.partition("Possible fixes")[0].partition("The search space")[0].splitlines()
    return " ".join(line for line in lines if line and not line.startswith("Original Line"))[:400].rstrip(". ")
