"""Where the package's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel has the stages inside the package, and a clone has them at its top.
SQL = (PACKAGE / "sql" if (PACKAGE / "sql").is_dir() else PACKAGE.resolve().parents[1] / "sql").resolve()
