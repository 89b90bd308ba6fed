"""Where the package's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
SQL = (PACKAGE / "sql").resolve()
