"""Times, sizes and shares as a person reads them."""

import re
from collections.abc import Iterable
from itertools import groupby

UNKNOWN = "N/A"


def as_time(ns: float | None) -> str:
    return _with_unit(ns, 1000, ("ns", "µs", "ms", "s"))


def as_cost(ns: float) -> str:
    """With the digits of the macro as_time, so that a finding's heading and message agree."""
    return f"{ns / 1e9:.2f} s" if ns >= 1e9 else f"{ns / 1e6:.1f} ms" if ns >= 1e6 else f"{ns / 1e3:.1f} µs"


def with_micro_sign(text: str) -> str:
    """Sentences that an earlier release stored say `us`."""
    return re.sub(r"(?<=\d) us\b", " µs", text, flags=re.ASCII)


def as_bytes(size: float | None) -> str:
    return _with_unit(size, 1000, ("B", "kB", "MB", "GB", "TB"))


def as_memory(size: float | None) -> str:
    return _with_unit(size, 1024, ("B", "KiB", "MiB", "GiB", "TiB"))


def as_speed(bytes_per_ns: float | None) -> str:
    return UNKNOWN if bytes_per_ns is None else f"{bytes_per_ns:.1f} GB/s"


def as_percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}".replace("-0.0%", "0.0%")


def as_number(number: float | None) -> str:
    return scaled(number, spec=",.0f")


def scaled(value: float | None, unit: float = 1, spec: str = ",.1f") -> str:
    """Without its unit, for a column that has one unit throughout."""
    return UNKNOWN if value is None else format(value / unit, spec)


def micros(ns: float | None) -> str:
    return scaled(ns, 1000)


def millis(ns: float | None) -> str:
    return scaled(ns, 1e6, ",.3f")


def as_mean_count(count: float) -> str:
    """A small mean keeps its fraction, so that something that ran in one step of four is not 0."""
    return f"{count:.2g}" if count < 10 else as_number(count)


def as_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def as_ranges(numbers: Iterable[int]) -> str:
    """Such as `0-3, 6`."""
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    spans = ([number for _, number in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def as_kernel(name: str | None, core_type: str | None, shapes: str | None) -> str:
    """Such as `MatMul (AI_CORE) [64,32] [32,8]`."""
    return " ".join(filter(None, (name or UNKNOWN, core_type and f"({core_type})", as_shapes(shapes or ""))))


def as_shapes(shapes: str) -> str:
    """The stored `2,3;2,3;2,3;;4` as `3x[2,3] [4]`: without empty slots, and with long runs counted."""
    runs = ((shape, len(list(run))) for shape, run in groupby(filter(None, shapes.split(";"))))
    return " ".join(f"{count}x[{shape}]" if count > 2 else " ".join([f"[{shape}]"] * count) for shape, count in runs)


def mebibytes(size_bytes: int | None) -> str:
    return scaled(size_bytes, 2**20)


def share_of(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def _with_unit(value: float | None, base: int, units: tuple[str, ...]) -> str:
    if value is None:
        return UNKNOWN
    if not value:
        return "0"
    power = sum(abs(value) >= base**power for power in range(1, len(units)))
    number = value / base**power
    return f"{number:,.{0 if not power else 2 if abs(number) < 10 else 1}f} {units[power]}"
