"""Gathers the sections and fills the templates."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup
from platformdirs import user_cache_path

from ascendql import units
from ascendql.answers.summary import PARENTS, Device
from ascendql.emit.report import charts
from ascendql.emit.report.page import Page
from ascendql.emit.report.sections import SECTIONS
from ascendql.emit.report.tables import read_stages, result_loaders, sample_captures
from ascendql.engine.cache import digest
from ascendql.engine.graph import Graph
from ascendql.options import Resources
from ascendql.result.manifest import Manifest
from ascendql.wording import term

MAX_NAME = 120
MAX_TEXT = 3000


def render_report(
    out: Path,
    manifest: Manifest,
    graph: Graph,
    devices: Sequence[Device],
    benchmark: Path | None,
    scratch: Path,
    resources: Resources,
) -> str:
    sample = sample_captures(device.figures["capture_id"] for device in devices)
    stages = [stage for section in SECTIONS for stage in section.stages]
    loaders = result_loaders(out, manifest, graph, devices, sample)
    diagnosis, rows = read_stages(graph, loaders, stages, scratch, resources)
    page = Page(out, manifest, manifest.options["lang"], devices, benchmark, diagnosis, sample, rows)
    contents = {section.name: content for section in SECTIONS if (content := section.build(page)) is not None}
    return _environment(page).get_template("page.html").render(contents=contents)


def _environment(page: Page) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=partial(_clip, limit=MAX_TEXT),
    )
    environment.globals |= {
        "page": page,
        "say": page.say,
        "term": partial(term, page.lang),
        "share_of": units.share_of,
        "PARENTS": PARENTS,
        "WIDTH": charts.WIDTH,
        "HEIGHT": charts.HEIGHT,
        "MAX_TEXT": MAX_TEXT,
    }
    environment.filters |= {
        "time": units.as_time,
        "bytes": units.as_bytes,
        "memory": units.as_memory,
        "speed": units.as_speed,
        "percent": units.as_percent,
        "number": units.as_number,
        "name": lambda name: units.UNKNOWN if name is None else _clip(name, MAX_NAME),
    }
    return environment


class _TemplateCache(FileSystemBytecodeCache):
    def load_bytecode(self, bucket: Bucket) -> None:
        # Jinja unpickles the file, and damage can raise anything. The template is then compiled again.
        with suppress(Exception):
            super().load_bytecode(bucket)


def _compiled_templates() -> FileSystemBytecodeCache | None:
    """A cache, since compiling the templates takes as long as all queries. None if its folder cannot be written."""
    folder = user_cache_path("ascendql")
    pattern = f"template-{digest(Path(__file__).read_bytes(), jinja2.__version__)[:8]}-%s"
    return _TemplateCache(str(folder), pattern) if os.access(folder, os.W_OK) else None


def _clip(value: object, limit: int) -> object:
    """A long text loses its middle: kernels and paths differ at both ends."""
    if isinstance(value, Markup) or not isinstance(value, str) or len(value) <= limit:
        return value
    return f"{value[: limit // 2]}…{value[-limit // 2 :]}"
