"""Reading results and changing copies of captures."""

import csv
import shutil
import sqlite3
from contextlib import closing

import ascendql


def rows(out, sql):
    with ascendql.connect(out) as connection:
        return connection.execute(sql).fetchall()


def unfolded(printed):
    """English text that was folded into lines, as one line."""
    return " ".join(printed.split())


def quality(out):
    """Counts by code."""
    return dict(rows(out, "SELECT code, sum(count) FROM quality GROUP BY code"))


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def writable_copy(source, destination):
    shutil.copytree(source, destination, copy_function=shutil.copyfile)
    for folder in (destination, *(path for path in destination.rglob("*") if path.is_dir())):
        folder.chmod(0o755)
    return destination


def edit(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)
