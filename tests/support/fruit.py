"""A small graph of stages about fruit, for tests of the engine."""

from ascendql.engine.build import build_graph
from ascendql.engine.cache import Cache
from ascendql.engine.graph import Stamp
from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Settings, Sink, query_loader, run_stages
from ascendql.engine.session import open_database
from ascendql.engine.stage import Folder, source

SOURCES = {"fruit": {"name": "VARCHAR", "price": "BIGINT"}, "shops": {"name": "VARCHAR"}}
FRUIT = [{"name": "fig", "price": 3}, {"name": "it's a plum", "price": 4}]
MACROS = """
CREATE MACRO doubled(t) AS TABLE SELECT name, 2 * price AS price FROM query_table(t);
CREATE MACRO dearest() AS (SELECT max(price) FROM fruit);
CREATE MACRO twice_dearest() AS 2 * dearest();
"""


def stage(sql, grain="none", **fields):
    extra = "".join(f"-- {name}: {value}\n" for name, value in fields.items())
    return f"-- One row per thing.\n-- version: 1\n-- grain: {grain}\n{extra}{sql}\n"


def build_in(folder, **stages):
    """A text that starts with a docstring is a Python stage."""
    for name in ("stages", "macros"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "macros" / "m.sql").write_text(MACROS)
    for name, text in stages.items():
        (folder / "stages" / (name + (".py" if text.startswith('"""') else ".sql"))).write_text(text)
    sources = [source(name, "in", folder, "", columns) for name, columns in SOURCES.items()]
    folders, stamps = [Folder("work", folder / "stages")], {"market": Stamp("VARCHAR", "where")}
    return build_graph(folders, folder / "macros", sources, stamps, Cache(folder / "cache.json"))


def run(graph, table, fruit=FRUIT):
    """The rows of `table`, and the names of what ran."""
    found = []
    sink = Sink("rows", (table,), lambda cursor: found.extend(cursor.execute(f"FROM {table} ORDER BY ALL").fetchall()))
    loaders = {"fruit": query_loader(select_rows(SOURCES["fruit"], fruit))}
    with open_database() as connection:
        return found, set(run_stages(connection, graph, loaders, [sink], Settings(lambda name, columns: "'Lyon'")))
