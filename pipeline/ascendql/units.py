"""Times, sizes and shares as a person reads them."""

UNKNOWN = "N/A"


def as_time(ns: float | None) -> str:
    return _scaled(ns, 1000, ("ns", "µs", "ms", "s"))


def as_bytes(size: float | None) -> str:
    return _scaled(size, 1000, ("B", "kB", "MB", "GB", "TB"))


def as_percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}"


def share_of(part: float | None, whole: float | None) -> float | None:
    return part / whole if part is not None and whole else None


def _scaled(value: float | None, base: int, units: tuple[str, ...]) -> str:
    if value is None:
        return UNKNOWN
    if not value:
        return "0"
    power = sum(abs(value) >= base**power for power in range(1, len(units)))
    number = value / base**power
    return f"{number:,.{0 if not power else 2 if abs(number) < 10 else 1}f} {units[power]}"
