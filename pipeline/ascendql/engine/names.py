"""A user's stage may have the name of one of ours, since ours may be newer. These rules keep the two apart.

In the graph ours keeps the name and the user's is `user$NAME`. In a result it is the other way round: the user's table
has the name, and ours is `ascendql_NAME`.
"""

from collections.abc import Collection, Container
from dataclasses import replace

from ascendql.engine.quoting import identifier
from ascendql.engine.stage import RowsNeed, Stage

USERS, OURS = "user$", "ascendql_"


def stored_name(name: str, public: Container[str]) -> str:
    """What a result with the `public` stages calls the table of the stage `name`."""
    return OURS + name if name in public and USERS + name in public else name.removeprefix(USERS)


def set_apart(stage: Stage, shared: Collection[str]) -> Stage:
    """A user's stage, in which each of the `shared` names means the user's table. Its own name, if read, means ours."""

    def meant(name: str) -> str:
        return USERS + name if name in shared and name != stage.name else name

    def need(term: RowsNeed) -> RowsNeed:
        if isinstance(term, list):
            return [term[0], *map(need, term[1:])]
        return meant(term) if isinstance(term, str) else term

    def query(sql: str) -> str:
        aliases = [
            f"{identifier(name)} AS NOT MATERIALIZED (SELECT * FROM {identifier(meant(name))})"
            for name in stage.reads
            if meant(name) != name
        ]
        # On the first line, so that errors name the lines of the file.
        return f"WITH {', '.join(aliases)} SELECT * FROM ({sql})" if sql and aliases else sql

    return replace(
        stage,
        name=USERS + stage.name if stage.name in shared else stage.name,
        header=replace(stage.header, into=stage.header.into and meant(stage.header.into)),
        sql=query(stage.sql),
        queries={argument: query(sql) for argument, sql in stage.queries.items()},
        reads=tuple(map(meant, stage.reads)),
        rows_need=need(stage.rows_need),
    )
