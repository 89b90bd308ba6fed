"""Fits text into lines. Widths are columns of a terminal, where a Chinese letter takes two."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

WIDTH = 100
# Between the columns of a table.
GAP = 2
CUT = "…"
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST = 40
_FIRST_CHINESE, _CHINESE = "\u2e80", r"\u2e80-\u9fff\uff00-\uffef"
_PART_OF_WORD = re.compile(r"[^_;,./]*[_;,./]+ *|.+")


def harmless(text: str) -> str:
    """One line without control characters, which a terminal would obey."""
    return CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def width_of(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def aligned(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - width_of(text))
    return padding + text if to_right else text + padding


def prose_width(stream: TextIO | None = None) -> int:
    columns = shutil.get_terminal_size((WIDTH, 0)).columns if (stream or sys.stdout).isatty() else WIDTH
    return min(max(columns, _NARROWEST), WIDTH)


def fold(text: str, width: int) -> list[str]:
    """Break between words. Only a word that is wider than a line is broken, if possible where its parts meet."""
    if width_of(text) <= width:
        return [text]
    lines = [""]
    for piece in _pieces(text, width):
        if lines[-1] and width_of(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def first_lines(text: str, width: int, count: int) -> list[str]:
    """At most `count` lines. If there is more, the last ends in CUT."""
    from rich.cells import chop_cells

    lines = fold(text, width)
    return lines if len(lines) <= count else [*lines[: count - 1], chop_cells(lines[count - 1], width - 1)[0] + CUT]


def write(lines: Iterable[str], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    text = "".join(f"{line}\n" for line in lines)
    # An escape in place of one of our own signs would be hard to read, and wider.
    for sign, plain in (("µ", "u"), (CUT, "~"), ("±", "~")):
        if not sign.encode(stream.encoding or "utf-8", "ignore"):
            text = text.replace(sign, plain)
    stream.write(text)


def _pieces(text: str, width: int) -> Iterator[str]:
    from rich.cells import chop_cells

    for word in _words(text):
        for part in [word] if width_of(word.rstrip()) <= width else _PART_OF_WORD.findall(word):
            yield from [part] if width_of(part.rstrip()) <= width else chop_cells(part, width)


def _words(text: str) -> list[str]:
    """Chinese may break after any letter, but not before a stop. A number keeps its unit."""
    # The whole ranges take long to compile, and most text has no letter in them.
    chinese = _CHINESE if max(text, default="") >= _FIRST_CHINESE else _FIRST_CHINESE
    return re.findall(
        rf"（?(?:[{chinese}]|[^ {chinese}]+(?:(?<=\d) (?:[nµm]?s|[kMG]i?B)(?![A-Za-z])[^ {chinese}]*)?)"
        rf"[，。：；、！？）]*(?: {CUT})? *| +",
        text,
    )
