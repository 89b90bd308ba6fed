"""A comparison as Markdown, for a pull request. Names from a capture stay text."""

import re
from collections.abc import Iterator, Sequence

from ascendql.answers.compare import Comparison
from ascendql.answers.gate import Verdict
from ascendql.cli.changes import ChangeTable, change_tables, headline, worst_pair
from ascendql.cli.lines import CUT, WIDTH, first_lines, fold, harmless, write

# A comment has a limit of size, and the shapes of one kernel can have thousands of letters.
_LONGEST_NAME = 200


def print_markdown(comparison: Comparison, metrics: Sequence[str], gate: Verdict | None, limit: int) -> None:
    blocks = []
    if comparison.pairs:
        blocks.append([f"### {headline(worst_pair(comparison, metrics), len(comparison.pairs))}"])
    if gate:
        blocks.append([f"**Gate {gate.status}:** {_prose(gate.reason)}"])
    if warnings := [*comparison.warnings, *comparison.gaps]:
        fence = _fence(" ".join(warnings), 3)
        blocks.append(
            [fence, *(line for text in warnings for line in fold(harmless(f"warning: {text}"), WIDTH)), fence]
        )
    for table in change_tables(comparison, metrics, limit) if comparison.pairs else ():
        blocks += _section(table)
    write(line for block in blocks for line in (*block, ""))


def _section(table: ChangeTable) -> Iterator[list[str]]:
    """Kernels are folded away, so that the comment stays short."""
    names = [first_lines(harmless(row[-1]), _LONGEST_NAME, 1)[0] for row in table.rows]
    rows = [[*row[:-1], _code(name) if table.of_kernels else name] for row, name in zip(table.rows, names, strict=True)]
    alignment = [*["--:"] * (len(table.headers) - 2), "---", "---"]
    yield [f"<details><summary>{table.title}</summary>" if table.of_kernels else f"**{table.title}**"]
    yield [f"| {' | '.join(cells)} |" for cells in (table.headers, alignment, *rows)]
    if table.note:
        yield [_prose(table.note)]
    if any(name.endswith(CUT) for name in names):
        yield [f"{CUT} marks a name that was cut; `--format csv` has it whole."]
    if table.of_kernels:
        yield ["</details>"]


def _code(text: str) -> str:
    """A table ends a cell at a bar even within code, unless an odd number of backslashes comes before it."""
    escaped, fence = re.sub(r"(\\*)\|", r"\1\1\\|", text), _fence(text, 1)
    return f"{fence} {escaped} {fence}" if "`" in text else f"{fence}{escaped}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _prose(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|#&~$!]", r"\\\g<0>", harmless(text))
