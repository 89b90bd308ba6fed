"""Times, sizes and shares as a person reads them."""

UNKNOWN = "N/A"


def as_time(ns: float | None) -> str:
    return _scaled(ns, 1000, ("ns", "µs", "ms", "s"))


def as_bytes(size: float | None) -> str:
    return _scaled(size, 1000, ("B", "kB", "MB", "GB", "TB"))


def as_memory(size: float | None) -> str:
    return _scaled(size, 1024, ("B", "KiB", "MiB", "GiB", "TiB"))


def as_speed(bytes_per_ns: float | None) -> str:
    return UNKNOWN if bytes_per_ns is None else f"{bytes_per_ns:.1f} GB/s"


def as_percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:z.1%}"


def as_number(number: float | None) -> str:
    return UNKNOWN if number is None else f"{number:,.0f}"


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
