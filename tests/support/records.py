"""What the inputs make of a capture, without the analysis that follows."""

import tempfile
from pathlib import Path

from ascendql.capture.attach import READER_MACROS, attach
from ascendql.capture.find import find_captures
from ascendql.capture.model import Workspace
from ascendql.capture.sources import read_sources
from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import open_database
from ascendql.fanout.formats import stages_of_other_formats
from ascendql.library import SQL, load_graph


def read_records(path, audit=True, **columns):
    """The sorted rows of some tables, given as table="columns". With `audit`, every grain on the way is."""
    (capture,), found = find_captures([path]), {}

    def fetch(cursor):
        for table, wanted in columns.items():
            found[table] = cursor.execute(f"SELECT {wanted} FROM {table} ORDER BY ALL").fetchall()

    with tempfile.TemporaryDirectory() as scratch, open_database(threads=1) as connection:
        attached = attach(connection, capture, "test", Workspace(read_sources(SQL), Path(scratch)))
        sinks = [Sink("test/result", tuple(columns), fetch)]
        skipped = stages_of_other_formats(load_graph(), capture.kind, attached.loaders)
        settings = Settings(workers=1, audit_private=audit, loader_macros=READER_MACROS, skipped=skipped)
        run_stages(connection, load_graph(), attached.loaders, sinks, settings)
    return found
