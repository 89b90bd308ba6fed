"""The devices of a result, and the shortest way to name or select them."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from ascendql.answers.pairs import Device, read_device_list
from ascendql.answers.selection import Selection
from ascendql.engine.quoting import literal
from ascendql.engine.session import Connection
from ascendql.errors import AscendqlError
from ascendql.units import as_ranges
from ascendql.wording import say

# capture_id and device_id. A capture without devices has None for the second.
DeviceKey = tuple[str | None, int | None]


class Roster:
    """A device goes by its rank, else by its number, else by its capture: the first that no other device shares."""

    def __init__(self, devices: Iterable[Device]) -> None:
        self.devices: dict[DeviceKey, Device] = {(one.capture_id, one.device_id): one for one in devices}
        self._uses = Counter(pair for one in self.devices.values() for pair in asdict(one).items())

    @classmethod
    def read(cls, connection: Connection) -> "Roster":
        return cls(read_device_list(connection))

    def names(self, keys: Iterable[DeviceKey], lang: str = "en") -> str:
        """Such as `ranks 0-3, 6`."""
        numbers, others = defaultdict(list), []
        for key in dict.fromkeys(keys):
            if handle := self._handle(key):
                numbers[handle[0]].append(handle[1])
            elif self._uses["capture_id", key[0]] > 1:
                others.append(say(lang, "terminal.device", capture_id=key[0], device_id=key[1]))
            else:
                others.append(str(key[0]))
        listed = [say(lang, f"names.{kind}{'s' * (len(n) > 1)}", numbers=as_ranges(n)) for kind, n in numbers.items()]
        return ", ".join([*listed, *others])

    def flags(self, key: DeviceKey) -> str:
        """The options that select this device; none if it is the only one."""
        if len(self.devices) < 2 or key[0] is None:
            return ""
        if handle := self._handle(key):
            return f"--{handle[0]} {handle[1]}"
        is_shared = self._uses["capture_id", key[0]] > 1 and key[1] is not None
        return f"--capture {shlex.quote(key[0])}" + f" --device {key[1]}" * is_shared

    def selects(self, selection: Selection, key: DeviceKey) -> bool:
        known = asdict(self.devices[key]) if key in self.devices else {"capture_id": key[0]}
        return selection.given().items() <= known.items()

    def require(self, selection: Selection) -> None:
        """Raises `AscendqlError` if it selects no device."""
        if selection.given() and not any(self.selects(selection, key) for key in self.devices):
            known = self.names(self.devices) or "none at all"
            raise AscendqlError(f"the result has no device with {selection}. It has {known}.")

    def _handle(self, key: DeviceKey) -> tuple[str, int] | None:
        if (device := self.devices.get(key)) is None:
            return None
        if device.rank is not None and self._uses["rank", device.rank] == 1:
            return "rank", device.rank
        return ("device", device.device_id) if self._uses["device_id", device.device_id] == 1 else None


def condition(selection: Selection) -> str:
    """For the WHERE of a table that has the selection's columns."""
    return " AND ".join(f"{column} = {literal(str(value))}" for column, value in selection.given().items()) or "TRUE"
