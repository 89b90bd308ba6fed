"""A pytest plugin with generated jobs of a model, analysed."""

import json
from typing import NamedTuple

import pytest

from ascendql.demo import generate_job


class Job(NamedTuple):
    out: object
    truths: list


@pytest.fixture(scope="session")
def model_job(once, analysed):
    def make(scenario, **knobs):
        def write(folder):
            generate_job(folder, scenario, **knobs)
            return folder

        folder = once(("model job", scenario, sorted(knobs.items())), write)
        truths = [json.loads(path.read_text()) for path in sorted(folder.glob("*/truth.json"))]
        return Job(analysed(folder, emit="csv"), truths)

    return make


@pytest.fixture(scope="session")
def training(model_job):
    return model_job("llm", ranks=4, tasks=700)


@pytest.fixture(scope="session")
def serving(model_job):
    return model_job("moe", ranks=2, slow_rank=1, tasks=1000)
