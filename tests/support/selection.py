"""A pytest plugin that chooses tests for `make quick` and for the two runs of CI."""

import os
from collections import defaultdict
from pathlib import Path

import pytest

# A test that uses one of these generates or analyses a whole capture, or starts a process.
SLOW_FIXTURES = {"made", "analysed", "cli", "shared", "samples"}
# `make quick` is a sample: the first tests of each file that are not slow, each with its first parameters.
QUICK_TESTS_PER_FILE = 6
# .ci/run names a file here. Tests that pass are added to it, and those that it already lists are left out.
PASSED = os.environ.get("ASCENDQL_PASSED_TESTS")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    quick = defaultdict(set)
    for item in items:
        chosen = quick[item.path]
        if len(chosen) < QUICK_TESTS_PER_FILE and item.function not in chosen and not is_slow(item):
            chosen.add(item.function)
            item.add_marker("quick")
    yield
    if PASSED:
        passed = set(Path(PASSED).read_text(encoding="utf-8").splitlines())
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
        items[:] = [item for item in items if item.nodeid not in passed]


def is_slow(item):
    """Besides SLOW_FIXTURES: module-wide fixtures, property tests and tests of the generator."""
    scopes = {definitions[-1].scope for definitions in item._fixtureinfo.name2fixturedefs.values()}
    is_property_test = getattr(item.function, "is_hypothesis_test", False)
    is_marked = item.get_closest_marker("slow") or item.path.parent.name == "demo"
    return SLOW_FIXTURES.intersection(item.fixturenames) or "module" in scopes or is_property_test or is_marked


def pytest_runtest_logreport(report):
    if PASSED and report.when == "call" and report.passed and "PYTEST_XDIST_WORKER" not in os.environ:
        with open(PASSED, "a", encoding="utf-8") as file:
            print(report.nodeid, file=file)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"no test may skip in CI: {report.longrepr}"
    return report
