"""Things that users may lack and CI must have: a test skips without them, and a skip fails in CI."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def need(present, reason):
    if not present:
        pytest.skip(reason)


def need_shared():
    need(SHARED.is_dir(), "needs the real captures and their answers in ../shared")
    return SHARED


def need_module(name):
    package = name.partition(".")[0]
    need(importlib.util.find_spec(package), f"needs the Python package {package}: pip install -e '.[dev]'")
    return importlib.import_module(name)


def need_program(name, setting):
    """The program that the environment variable `setting` names, else `name` on PATH."""
    path = shutil.which(os.environ.get(setting, name))
    need(path, f"needs {name} on PATH, or its path in {setting}")
    return path
