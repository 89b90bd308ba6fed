"""Makes a graph out of folders of stage files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ascendql.engine.cache import Cache, digest
from ascendql.engine.graph import Graph, Stamp
from ascendql.engine.macros import called_names, missing_macros
from ascendql.engine.names import OURS, set_apart
from ascendql.engine.python_file import is_python_stage, parse_python_stage
from ascendql.engine.quoting import identifier
from ascendql.engine.stage import Folder, Stage, header_from_lines, read_header, stage_name
from ascendql.errors import StageError

# Public tables store these as BIGINT. BI tools cannot read them, and sum(BIGINT), a HUGEINT, would become a DOUBLE.
_WIDE_INTEGERS = {"HUGEINT", "UHUGEINT", "UBIGINT", "UINTEGER", "USMALLINT", "UTINYINT"}


def build_graph(
    folders: Sequence[Folder], macro_folder: Path, sources: Iterable[Stage], stamps: Mapping[str, Stamp], cache: Cache
) -> Graph:
    macros = "\n".join(_read(path) for path in _files(macro_folder, "*.sql"))
    # By stage, a digest of the macros that it calls. So editing a macro parses only its callers again.
    macro_keys: dict[str, str] = {}
    stages = {stage.name: stage for stage in sources}
    for folder in folders:
        paths = [*_files(folder.path, "*.sql"), *filter(is_python_stage, _files(folder.path, "*.py"))]
        shared = _shared_names(folder, paths, stages)
        for path in paths:
            text = _read(path)
            macros_key = digest(macros if path.suffix == ".py" else _called_macros(text, macros, cache))
            stage = _parse(folder, path, text, macros, macros_key, cache)
            stage = set_apart(stage, shared) if shared else stage
            if stage.name in stages:
                maker = stages[stage.name].path
                raise StageError(f"{path}: the table {path.stem} is already made by {maker}. Rename the file.")
            stages[stage.name], macro_keys[stage.name] = stage, macros_key
    _link_parts(stages)
    binder = _Binder(macros)
    ordered: dict[str, Stage] = {}
    for name in _order(stages):
        stage = stages[name]
        if not stage.is_source:
            inputs = {other: ordered[other].columns for other in stage.reads}
            key = digest(stage.sql or stage.code, macro_keys[name], inputs)
            columns = cache.get(key, partial(binder.columns, stage, inputs))
            stage = _place(stage, [ordered[other] for other in stage.inputs])
            stage = _complete(replace(stage, columns=columns), stamps)
            _check_parts(stage, ordered)
        ordered[name] = stage
    graph = Graph(ordered, macros, cache.get(digest(macros), partial(_macros_fingerprint, macros)))
    cache.save()
    return graph


def _shared_names(folder: Folder, paths: Sequence[Path], earlier: Mapping[str, Stage]) -> set[str]:
    if folder.reserved is None:
        return set()
    for path in paths:
        if path.stem.startswith(OURS) and path.stem.removeprefix(OURS) in earlier:
            raise StageError(
                f"{path}: this name is kept for our table {path.stem.removeprefix(OURS)}. Rename the file."
            )
    return {path.stem for path in paths if path.stem in earlier and path.stem not in folder.reserved}


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if not path.name.startswith("."))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise StageError(f"{path} is not UTF-8 ({error.reason}). Save it as UTF-8.") from None


def _macros_fingerprint(macros: str) -> str:
    from ascendql.engine.parse import normal_form

    return digest(normal_form(macros))


def _called_macros(sql: str, macros: str, cache: Cache) -> list[str]:
    return list(missing_macros(macros, cache.get(digest("calls", sql), partial(called_names, sql)), set()))


def _parse(folder: Folder, path: Path, text: str, macros: str, macros_key: str, cache: Cache) -> Stage:
    name = stage_name(path)
    if path.suffix == ".py":
        parsed = cache.get(digest(text, macros_key), partial(parse_python_stage, path, text, macros)) | {"code": text}
        header = header_from_lines(path, parsed.pop("docstring").splitlines())
    else:
        header = read_header(path, text)
        parsed = cache.get(digest(text, macros_key), partial(_parse_sql_stage, path, text, macros))
    if header.into and header.into in folder.redirects:
        header = replace(header, into=folder.redirects[header.into])
    public = folder.public and not header.private
    known = parsed | {"reads": tuple(parsed["reads"]), "macros": tuple(parsed["macros"])}
    return Stage(name, folder.layer, path, header, public=public, phase=folder.phase, **known)


def _parse_sql_stage(path: Path, text: str, macros: str) -> dict[str, Any]:
    from ascendql.engine.parse import parse_stage

    return parse_stage(path, text, macros)


def _link_parts(stages: dict[str, Stage]) -> None:
    for stage in list(stages.values()):
        for other in (*stage.reads, stage.header.into, stage.header.replaces):
            if other is not None and other not in stages:
                raise StageError(f"{stage.path}: there is no table {other}. `ascendql stages --all` lists them.")
        if into := stage.header.into:
            stages[into] = replace(stages[into], parts=(*stages[into].parts, stage.name))


def _order(stages: Mapping[str, Stage]) -> list[str]:
    try:
        return list(TopologicalSorter({name: stage.inputs for name, stage in stages.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise StageError(f"{stages[cycle[0]].path}: stages read each other in a circle: {' > '.join(cycle)}.") from None


def _place(stage: Stage, inputs: Sequence[Stage]) -> Stage:
    """Give a stage the phase in which all its inputs are there."""
    later = [other for other in inputs if other.phase > stage.phase]
    if later and stage.phase == 0 and all(other.is_late or other.header.per_capture_files for other in later):
        return replace(stage, is_late=True, phase=max(other.phase + (not other.is_late) for other in later))
    return replace(stage, phase=max(other.phase for other in (stage, *later)))


def _complete(stage: Stage, stamps: Mapping[str, Stamp]) -> Stage:
    """Give a public table its stamp columns and portable types. Check that the grain names only existing columns."""
    if stage.public:
        own = {name: "BIGINT" if kind in _WIDE_INTEGERS else kind for name, kind in stage.columns.items()}
        front = stamps if stage.phase == 0 or stage.is_late else {}
        stage = replace(
            stage,
            stamps=tuple(name for name in front if name not in own),
            columns={name: stamp.type for name, stamp in front.items()} | own,
            comments={name: stamp.comment for name, stamp in front.items()} | stage.comments,
        )
    if unknown := [name for name in stage.header.grain if name not in stage.columns]:
        raise StageError(f"{stage.path}: the grain names {', '.join(unknown)}, which the stage does not select.")
    return stage


def _check_parts(stage: Stage, known: Mapping[str, Stage]) -> None:
    for part in map(known.__getitem__, stage.parts):
        if unknown := [name for name in part.columns if name not in stage.columns]:
            raise StageError(f"{part.path}: {stage.name} has no column {', '.join(unknown)}.")


class _Binder:
    """Asks DuckDB for the columns of stages. It opens a database only when a stage is not in the cache."""

    def __init__(self, macros: str) -> None:
        self.macros = macros
        self.made: set[str] = set()
        self.connection: Any = None

    def columns(self, stage: Stage, inputs: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
        import duckdb

        from ascendql.engine.session import create_empty, open_database

        try:
            if self.connection is None:
                self.connection = open_database()
            for name, columns in inputs.items():
                create_empty(self.connection, name, columns)
            for query in stage.queries.values():
                self._bind(query)
            declared = (f"CAST(NULL AS {kind}) AS {identifier(name)}" for name, kind in stage.columns.items())
            relation = self._bind(stage.sql or f"SELECT {', '.join(declared)}")
        except duckdb.Error as error:
            raise StageError(f"{stage.path}: {error}") from None
        if len(set(relation.columns)) < len(relation.columns):
            raise StageError(f"{stage.path}: two of its columns have the same name.")
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def _bind(self, query: str) -> Any:
        for statement in missing_macros(self.macros, called_names(query), self.made):
            self.connection.execute(statement)
        return self.connection.sql(query)
