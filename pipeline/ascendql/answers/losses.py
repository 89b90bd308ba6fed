"""The losses of a result that are so large that its figures and findings cannot be trusted."""

from typing import NamedTuple

from ascendql.engine.session import Connection, records
from ascendql.units import as_percent
from ascendql.wording import say

# A result of format 1 lacks these columns. A trace that was cut off has lost an unknown part of its work.
_SEVERE = """SELECT rank, code, concerns, share, message
FROM (FROM quality UNION ALL BY NAME SELECT FALSE AS is_severe, NULL::VARCHAR AS concerns, 0e0 AS share WHERE FALSE)
WHERE is_severe OR code = 'cut_off_trace'
ORDER BY concerns = 'comm_tasks', share DESC NULLS LAST, capture_id, code"""


class Loss(NamedTuple):
    """A row of the table `quality`."""

    rank: int | None
    code: str
    concerns: str | None
    share: float | None
    message: str


def severe_losses(connection: Connection) -> list[Loss]:
    """The largest first, of kernels or calls if there is one."""
    return [Loss(**row) for row in records(connection, _SEVERE)]


def caveat(losses: list[Loss], lang: str) -> str | None:
    """The sentence that comes before all figures and findings."""
    if not losses:
        return None
    first = losses[0]
    what = say(lang, f"loss.{first.concerns or 'trace'}", share=as_percent(first.share))
    if first.rank is not None:
        what = say(lang, "loss.on_rank", rank=first.rank, what=what)
    return say(lang, "loss.caveat", what=what)
