"""All that is known of one kernel."""

from dataclasses import asdict
from difflib import get_close_matches
from pathlib import Path

from ascendql.answers.top import Selection, why_no_kernels
from ascendql.errors import AscendqlError
from ascendql.loaders import rows_loader
from ascendql.result.stages import Row, fetch_rows, recorded_loaders

_TABLES = ("kernels", "kernel_counters", "devices", "efficiency")


def kernel_cards(out: Path, name: str, selection: Selection | None = None) -> list[Row]:
    """One card for each set of shapes of the kernels with this type or name, the longest in total first."""
    selection = selection or Selection()
    choices = {"top_choices": rows_loader([asdict(selection) | {"kernel": name}])}
    loaders = recorded_loaders(out, _TABLES) | choices
    query = "SELECT * EXCLUDE (card) FROM kernel_cards ORDER BY total_ns DESC, input_shapes, card"
    if cards := fetch_rows(loaders, {"kernel_cards": query})["kernel_cards"]:
        return [card | {"counters": {c["counter"]: c["value"] for c in card["counters"] or ()}} for card in cards]
    query = "SELECT coalesce(op_type, name) AS name FROM chosen_kernels GROUP BY 1 ORDER BY sum(duration_ns) DESC, 1"
    known = [row["name"] for row in fetch_rows(loaders, {"chosen_kernels": query})["chosen_kernels"] if row["name"]]
    if not known:
        raise AscendqlError(why_no_kernels(out, selection))
    similar = [other for other in known if name.lower() in other.lower()][:5] or get_close_matches(name, known)
    guess = f" Did you mean {' or '.join(similar)}?" if similar else ""
    raise AscendqlError(f"{out} has no kernel of the type or name {name!r}.{guess} `ascendql top` lists them.")
