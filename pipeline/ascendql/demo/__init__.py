"""Synthetic Ascend 910B captures, each with a truth.json computed from the simulation."""

from ascendql.demo.generator import generate, generate_job
from ascendql.demo.scenarios import SCENARIOS

__all__ = ["SCENARIOS", "generate", "generate_job"]
