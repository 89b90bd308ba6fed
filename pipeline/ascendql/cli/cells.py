"""Figures in one unit for a whole column, so that its rows can be compared at a glance."""

from ascendql.units import UNKNOWN


def scaled(value: float | None, unit: float = 1, spec: str = ",.1f") -> str:
    return UNKNOWN if value is None else format(value / unit, spec)


def micros(ns: float | None) -> str:
    return scaled(ns, 1000)


def mebibytes(size_bytes: int | None) -> str:
    return scaled(size_bytes, 2**20)
