"""Our stage library: the folders of `sql/`, their sources, and the analyst's own stages."""

from functools import cache, partial
from pathlib import Path

from ascendql.capture.sources import read_sources
from ascendql.engine.build import build_graph
from ascendql.engine.cache import Cache
from ascendql.engine.graph import Graph, Stamp
from ascendql.engine.stage import Folder
from ascendql.keeping import cache_file, folder_digest, kept
from ascendql.paths import PACKAGE as PACKAGE
from ascendql.paths import SQL as SQL
from ascendql.result_marks import FIRST_TABLES
from ascendql.thresholds import threshold_source
from ascendql.wording import phrase_source

# The phases of a run. The last reads the Parquet after the job's stages have replaced rows in it.
PER_CAPTURE, ACROSS_CAPTURES, AFTER_JOB = 0, 1, 2

FOLDERS = (
    Folder("inputs", SQL / "inputs", public=False),
    Folder("core", SQL / "core"),
    Folder("vendor", SQL / "vendor", public=False),
    Folder("analysis", SQL / "analysis"),
    Folder("job", SQL / "job", phase=ACROSS_CAPTURES),
    # In the last phase, so that one graph serves the critical path and the savings of the checks.
    Folder("job", SQL / "replay", phase=AFTER_JOB),
    Folder("checks", SQL / "checks", phase=AFTER_JOB),
    Folder("export", SQL / "export", public=False),
)
STAMPS = {
    "capture_id": Stamp("VARCHAR", "the capture: a slug of its folder's name and a hash of its metadata"),
    "rank": Stamp("BIGINT", "rank of the device in its job; NULL if unknown"),
}


def load_graph(stages: Path | None = None) -> Graph:
    """Our stages, and those below the folder `stages`."""
    if stages is None:
        return _our_graph()
    return _build((*FOLDERS, Folder("user", stages, redirects={"findings": "checks"}, reserved=FIRST_TABLES)))


@cache
def code_fingerprint() -> str:
    """A digest of our Python files and templates. The version number is not enough for an install from git."""
    return folder_digest(PACKAGE, [".sql"])


@cache
def _our_graph() -> Graph:
    """Putting the graph together takes a tenth of a second, even if every stage is in the cache."""
    return kept(cache_file("graph", SQL, PACKAGE), code_fingerprint() + folder_digest(SQL), partial(_build, FOLDERS))


def _build(folders: tuple[Folder, ...]) -> Graph:
    engine = [path.read_bytes() for path in sorted((PACKAGE / "engine").glob("*.py"))]
    sources = [threshold_source(), phrase_source(), *(source.stage for source in read_sources(SQL).values())]
    return build_graph(folders, SQL / "macros", sources, STAMPS, Cache(cache_file("stages", SQL, engine)))
