"""How a CSV file was saved: where its header is, what separates its cells, and how it writes numbers and times."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ascendql.capture.sources import Source
from ascendql.errors import CaptureError

_MAX_LINES_ABOVE_HEADER, _SAMPLED_LINES = 20, 1000


@dataclass(frozen=True)
class CsvLayout:
    """`columns` has the position of each declared column that the file has; `sample` has the first rows."""

    header_line: int
    separator: str
    titles: list[str]
    columns: dict[str, int]
    sample: list[list[str]]

    def cells(self, column: str) -> list[str]:
        """The sampled cells of a column that look like numbers."""
        at = self.columns.get(column)
        cells = (row[at].strip() for row in self.sample if at is not None and at < len(row))
        return [cell for cell in cells if re.fullmatch(r"[\d.,]+(?:[eE][+-]?\d+)?", cell)]

    def has_decimal_commas(self, *columns: str) -> bool:
        """Whether these columns have numbers such as 55,161, and none such as 55.161."""
        cells = [cell for column in columns for cell in self.cells(column)]
        with_comma = [cell for cell in cells if re.fullmatch(r"[\d.]+,\d+([eE].*)?", cell)]
        if not with_comma or any(re.fullmatch(r"[\d,]+\.\d+([eE].*)?", cell) for cell in cells):
            return False
        # Between commas, 1,234 beside 55 is more likely a whole number.
        may_be_thousands = all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) for cell in with_comma)
        return not (self.separator == "," and may_be_thousands and len(with_comma) < len(cells))


def plain_title(title: str) -> str:
    """`Start Time \uff08\u03bcs\uff09`, with full-width brackets, is `Start Time(us)`."""
    return re.sub(r"\s+\(", "(", unicodedata.normalize("NFKC", title).replace("\u03bc", "u").strip())


def find_layout(path: Path, copy: Path, source: Source) -> CsvLayout:
    """The header is the first line that has all required titles, with any of the usual separators."""
    with copy.open(encoding="utf-8") as file:
        lines = [line[: csv.field_size_limit()].replace("\0", "") for line in islice(file, _SAMPLED_LINES)]
    fewest = source.required
    for number, line in enumerate(lines[: _MAX_LINES_ABOVE_HEADER + 1]):
        for separator in ",;\t|":
            titles = [plain_title(title) for title in _split(line, separator)]
            places = {_key(title): at for at, title in reversed(list(enumerate(titles)))}
            columns = {
                name: places[key]
                for name in source.kinds
                for key in map(_key, reversed(source.spellings.get(name, [name])))
                if key in places
            }
            fewest = min(fewest, tuple(name for name in source.required if name not in columns), key=len)
            if not fewest:
                sample = [_split(row, separator) for row in lines[number + 1 :]]
                return CsvLayout(number, separator, titles, columns, sample)
    missing = ", ".join(source.spellings.get(name, [name])[0] for name in fewest)
    seen = f"It is not a {source.files[0]}: it begins with {lines[0].strip()[:120]!r}" if lines else "It is empty"
    raise CaptureError(f"{path} has no column {missing}. {seen}.")


def _key(title: str) -> str:
    return title.lower().replace("_", " ")


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
