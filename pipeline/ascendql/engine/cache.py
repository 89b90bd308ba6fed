"""Caches what parsing found in each stage, so that an ordinary run need not import sqlglot."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:24]


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


class Cache:
    """Each key is a digest of its value's inputs. If the file is damaged or read-only, values are computed again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stored: dict[str, Any] = {}
        self.used: dict[str, Any] = {}
        with suppress(OSError):
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum == _checksum(content):
                self.stored = json.loads(content)

    def get(self, key: str, compute: Callable[[], Any]) -> Any:
        self.used[key] = self.stored[key] if key in self.stored else compute()
        return self.used[key]

    def save(self) -> None:
        if self.used.keys() <= self.stored.keys():
            return
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial = self.path.with_suffix(f".{os.getpid()}")
            content = json.dumps(self.used).encode()
            partial.write_bytes(_checksum(content) + b"\n" + content)
            partial.replace(self.path)
