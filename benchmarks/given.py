"""Record tables made by a query, for timing a few stages on their own."""

from ascendql.engine.quoting import column_definitions, identifier
from ascendql.engine.run import Loader, query_loader
from ascendql.engine.session import Connection
from ascendql.library import load_graph


def given_rows(connection: Connection, name: str, sql: str) -> Loader:
    """Make the rows now, so that making them is not timed."""
    columns = column_definitions(load_graph()[name].columns)
    table = identifier(f"given_{name}")
    connection.execute(f"CREATE TABLE {table} ({columns}); INSERT INTO {table} BY NAME {sql}")
    return query_loader(f"FROM {table}", view=True)
