"""Things that users may lack and CI must have: a test skips without them, but fails in CI."""

import importlib
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need_module(name):
    need(importlib.util.find_spec(name), f"needs the Python package {name}: pip install -e '.[dev]'")
    return importlib.import_module(name)


def need_program(name, setting):
    """The program that the environment variable `setting` names, else `name` on PATH."""
    path = shutil.which(os.environ.get(setting, name))
    need(path, f"needs {name} on PATH, or its path in {setting}")
    return path
