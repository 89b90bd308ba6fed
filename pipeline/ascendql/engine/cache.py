"""Remembers what was learnt about each stage, so that an ordinary run neither parses nor imports sqlglot."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:24]


class Cache:
    """Values by the digest of all that they depend on. A file that cannot be read or written only costs time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stored: dict[str, Any] = {}
        self.used: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self.stored = json.loads(path.read_bytes())

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        self.used[key] = self.stored[key] if key in self.stored else compute()
        return self.used[key]

    def save(self) -> None:
        if self.used.keys() <= self.stored.keys():
            return
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial = self.path.with_suffix(f".{os.getpid()}")
            partial.write_text(json.dumps(self.used), encoding="utf-8")
            partial.replace(self.path)
