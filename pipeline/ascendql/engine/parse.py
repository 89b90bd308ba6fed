"""What sqlglot can tell about one stage: the tables it reads, its column comments and its fingerprint."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import sqlglot
from sqlglot import TokenType, exp
from sqlglot.errors import ParseError, TokenError

from ascendql.engine.macros import called_names, macro_statements, missing_macros
from ascendql.engine.stage import RowsNeed
from ascendql.errors import StageError

DIALECT = "duckdb"


class TableMacro(NamedTuple):
    parameters: list[str]
    body: exp.Query


def parse_stage(path: Path, text: str, macros: str) -> dict[str, Any]:
    """Everything that the graph needs from a stage's text, as plain data that can be cached."""
    query = parse_query(path, text)
    comments = {
        column.alias_or_name: " ".join(found[-1].split()) for column in query.selects if (found := _comments(column))
    }
    fingerprint = hashlib.sha256(query.sql(DIALECT, comments=False, normalize=True).encode()).hexdigest()
    expanded = expand_macros(query, macros)
    calls = [name for name in called_names(text) if name.lower() in macro_statements(macros)]
    reads = _stored_tables(expanded).union(*map(_macro_reads, missing_macros(macros, calls, set())))
    last = [token for token in sqlglot.tokenize(text, DIALECT) if token.token_type != TokenType.SEMICOLON][-1]
    return {
        # Without a closing semicolon or comment, so that it can stand in brackets.
        "sql": text[: last.end + 1],
        "reads": sorted(reads),
        "macros": calls,
        "rows_need": _rows_need(expanded),
        "comments": comments,
        "fingerprint": fingerprint[:16],
    }


def parse_query(path: Path, text: str) -> exp.Query:
    try:
        statements = [s for s in sqlglot.parse(text, DIALECT) if s and not isinstance(s, exp.Semicolon)]
    except ParseError as error:
        detail = error.errors[0] if error.errors else {}
        raise StageError(f"{path}, line {detail.get('line', 1)}: {detail.get('description', error)}") from None
    except TokenError as error:
        raise StageError(f"{path}: {error}") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise StageError(f"{path}: a stage is exactly one SELECT.")
    return statements[0]


def normal_form(text: str) -> str:
    """The tokens of some SQL, without its layout and comments."""
    return " ".join(token.text for token in sqlglot.tokenize(text, DIALECT))


def expand_macros(query: exp.Query, macros: str) -> exp.Query:
    """Put each table macro's body in place of its call: sqlglot does not see the tables that are passed to one."""
    query = query.copy()
    while found := next(_table_macro_calls(query, macros), None):
        call, macro = found
        body = _bind_arguments(macro.body.copy(), dict(zip(macro.parameters, call.this.expressions, strict=False)))
        call.replace(body.subquery(call.alias or _called_macro(call)))
    return query


@cache
def _macro_reads(statement: str) -> set[str]:
    """The tables that the body of a macro names itself."""
    body = _parse_macro(statement).expression
    return _stored_tables(body) if body else set()


def _stored_tables(node: exp.Expr) -> set[str]:
    return {table.name.lower() for table in node.find_all(exp.Table) if _is_stored(table)}


@cache
def _parse_macro(statement: str) -> exp.Expr:
    return next(filter(None, sqlglot.parse(statement, DIALECT)))


def _table_macro_calls(query: exp.Query, macros: str) -> Iterator[tuple[exp.Table, TableMacro]]:
    for table in query.find_all(exp.Table):
        if statement := macro_statements(macros).get(_called_macro(table)):
            macro = _parse_macro(statement)
            if isinstance(macro.expression, exp.Select | exp.SetOperation):
                yield table, TableMacro([parameter.name for parameter in macro.this.expressions], macro.expression)


def _called_macro(table: exp.Table) -> str:
    return table.this.name.lower() if isinstance(table.this, exp.Anonymous) else ""


def _bind_arguments(body: exp.Query, arguments: Mapping[str, exp.Expression]) -> exp.Query:
    for table in list(body.find_all(exp.Table)):
        if _called_macro(table) == "query_table":
            table.set("this", exp.to_identifier(arguments[table.this.expressions[0].name].name))
    for column in list(body.find_all(exp.Column)):
        if not column.table and column.name in arguments:
            column.replace(arguments[column.name].copy())
    return body


def _comments(column: exp.Expr) -> list[str]:
    return column.comments or next((node.comments for node in column.walk() if node.comments), [])


def _defining_cte(table: exp.Table) -> exp.CTE | None:
    """The CTE that a name refers to. A CTE sees the CTEs before it, and itself if it is recursive."""
    inside: list[exp.Expr] = []
    node = table.parent
    while node is not None:
        inside.append(node)
        if (clause := node.args.get("with_")) is not None:
            for cte in clause.expressions:
                own = any(cte is ancestor for ancestor in inside)
                if cte.alias.lower() == table.name.lower() and (not own or clause.recursive):
                    return cte  # type: ignore[no-any-return]
                if own:
                    break
        node = node.parent
    return None


def _is_stored(table: exp.Table) -> bool:
    return isinstance(table.this, exp.Identifier) and not table.db and _defining_cte(table) is None


def _rows_need(node: exp.Expr, open_ctes: tuple[int, ...] = ()) -> RowsNeed:
    """Which inputs must have rows for `node` to have any. If that is unclear it is True, so the stage runs."""
    if isinstance(node, exp.Subquery):
        return _rows_need(node.this, open_ctes)
    if isinstance(node, exp.Table):
        if _is_stored(node):
            return node.name.lower()
        if cte := _defining_cte(node):
            return id(cte) not in open_ctes and _rows_need(cte.this, (*open_ctes, id(cte)))
    if isinstance(node, exp.Union):
        return _combine("any", _rows_need(node.left, open_ctes), _rows_need(node.right, open_ctes))
    if isinstance(node, exp.Select):
        return _select_rows_need(node, open_ctes)
    return True


def _select_rows_need(select: exp.Select, open_ctes: tuple[int, ...]) -> RowsNeed:
    source, where = select.args.get("from_"), select.args.get("where")
    if source is None:
        return not (where and where.this == exp.false())
    if not _is_empty_without_input(select):
        return True
    need = _rows_need(source.this, open_ctes)
    for join in select.args.get("joins") or []:
        other = _rows_need(join.this, open_ctes)
        if join.side in ("FULL", "RIGHT") or join.method == "POSITIONAL":
            need = _combine("any", need, other)
        elif join.side != "LEFT" and join.kind != "ANTI":
            need = _combine("all", need, other)
    return need


def _is_empty_without_input(select: exp.Select) -> bool:
    """False for a select that may be an aggregate without groups, which gives one row even for empty input."""
    if group := select.args.get("group"):
        if any(isinstance(key, exp.Column) for key in group.expressions):
            return True
        if group.find(exp.Rollup, exp.Cube, exp.GroupingSets):
            return False
    renamed = {column.alias for column in select.selects if column.alias}
    return any(
        column.is_star
        or (isinstance(plain := column.unalias(), exp.Column) and (plain.table or plain.name not in renamed))
        for column in select.selects
    )


def _combine(mode: str, left: RowsNeed, right: RowsNeed) -> RowsNeed:
    neutral = mode == "all"
    if left is neutral or left == right:
        return right
    if right is neutral:
        return left
    if isinstance(left, bool) or isinstance(right, bool):
        return not neutral
    return [mode, left, right]
