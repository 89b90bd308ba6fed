"""Keeps an object that is slow to build in a file, for as long as the files that it is built from stay the same."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Container
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from ascendql.engine.cache import digest

Kept = TypeVar("Kept")


def folder_digest(folder: Path, skipped_suffixes: Container[str] = ()) -> str:
    """Of the names and contents of the files below `folder`, wherever that lies."""
    total = hashlib.sha256()
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            if not name.startswith(".") and os.path.splitext(name)[1] not in skipped_suffixes:
                with open(os.path.join(parent, name), "rb", buffering=0) as file:
                    total.update(os.fsencode(file.name[len(str(folder)) :]) + hashlib.sha256(file.read()).digest())
    return total.hexdigest()[:24]


def kept(path: Path, key: str, build: Callable[[], Kept]) -> Kept:
    """If the file is of another `key`, damaged or read-only, the object is built again."""
    with suppress(OSError):
        seal, _, content = path.read_bytes().partition(b"\n")
        if seal == _seal(key, content):
            found: Kept = pickle.loads(content)
            return found
    built = build()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial, content = path.with_suffix(f".{os.getpid()}"), pickle.dumps(built)
        partial.write_bytes(_seal(key, content) + b"\n" + content)
        partial.replace(path)
    return built


def cache_file(kind: str, *owner: object) -> Path:
    """Each `owner`, such as the place of an installation, and each Python has a file of its own."""
    return user_cache_path("ascendql") / f"{kind}-{digest(*owner, sys.version_info[:2])}.cache"


def read_toml(path: Path) -> dict[str, Any]:
    """One of our own files. Parsing all of them takes as long as importing DuckDB."""
    text = path.read_text(encoding="utf-8")

    def parse() -> dict[str, Any]:
        from ascendql.compat import tomllib

        return tomllib.loads(text)

    return kept(cache_file(path.stem, path), text, parse)


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()
