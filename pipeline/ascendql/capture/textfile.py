"""A private UTF-8 copy of a text file. DuckDB's readers take one encoding and stop at the first invalid byte."""

import gzip
import io
import json
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ascendql.capture.archive import require_within_limits
from ascendql.capture.model import Workspace
from ascendql.errors import CaptureError

READ_ERRORS = (OSError, EOFError, zlib.error)
_CHUNK = 1 << 20


def open_unzipped(path: Path) -> io.BufferedReader | gzip.GzipFile:
    return gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")


@contextmanager
def utf8_copy(path: Path, workspace: Workspace) -> Iterator[Path]:
    """The copy has plain line ends and no byte order mark. A reader's error inside the block names `path`."""
    with tempfile.TemporaryDirectory(dir=workspace.scratch) as folder:
        copy, replaced = Path(folder) / "copy", 0
        with copy.open("w", encoding="utf-8", newline="") as target:
            for chunk in _chunks(path):
                replaced += chunk.count("\ufffd")
                target.write(chunk)
        with naming_reader_errors(path, copy):
            yield copy
    message = f"{path} holds bytes that are not UTF-8 (a GBK file?); each became U+FFFD. Save it as UTF-8 to keep them."
    workspace.notes.add("invalid_utf8", message, replaced)


@contextmanager
def naming_reader_errors(path: Path, copy: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        raise CaptureError(f"{path} cannot be read: {_cause(error, copy)}.") from None


def _chunks(path: Path) -> Iterator[str]:
    try:
        with open_unzipped(path) as file:
            text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")
            while chunk := text.read(_CHUNK):
                if isinstance(file, gzip.GzipFile):
                    require_within_limits(path, file.tell())
                yield chunk
    except READ_ERRORS as error:
        raise CaptureError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _cause(error: duckdb.Error, copy: Path) -> str:
    """The reader's account of the fault, without its advice on options that a user cannot set."""
    text = str(error).partition("Error: ")[2].replace(f' in file "{copy}"', "").replace(f' "{copy}"', "")
    lines = re.split("Possible fixes|Possible Solution|Try increasing", text)[0].splitlines()
    return " ".join(line for line in lines if line and not line.startswith("Original Line"))[:400].rstrip(". ")
