"""The template of the page, and the scripts and styles that it carries."""

import json
from base64 import b64encode
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from ascendql.keeping import cache_file, kept
from ascendql.library import code_fingerprint

if TYPE_CHECKING:
    from jinja2 import Template

PAGE = Path(__file__).with_name("page")


def template() -> "Template":
    """With the scripts and styles. Jinja is imported here, so that the caller's other threads can work meanwhile."""
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = (PAGE / "page.html").read_text(encoding="utf-8")
    python = kept(
        cache_file("page", PAGE), code_fingerprint() + jinja2.__version__, lambda: environment.compile(page, raw=True)
    )
    carried = {"styles": styles(), "import_map": import_map(), "chart_library": chart_library()}
    return jinja2.Template.from_code(environment, compile(python, "page.html", "exec"), environment.globals | carried)


def chart_library() -> str:
    """plotly.js with its licence, from the files of the Python package, which is never imported."""
    package = distribution("plotly")
    script = Path(str(package.locate_file("plotly/package_data/plotly.min.js"))).read_bytes().decode()
    return f"/*\n{package.read_text('licenses/LICENSE.txt')}*/\n{script}"


def import_map() -> str:
    """Each module as a data address under its name, such as `report/table`. So the page needs no bundler."""
    modules = {
        f"report/{file.relative_to(PAGE).with_suffix('').as_posix()}": b64encode(file.read_bytes()).decode()
        for file in sorted(PAGE.rglob("*.js"))
    }
    return json.dumps({"imports": {name: f"data:text/javascript;base64,{code}" for name, code in modules.items()}})


def styles() -> str:
    """In the order of their names, so that `screens.css` overrides the others."""
    return "".join(file.read_text(encoding="utf-8") for file in sorted(PAGE.glob("styles/*.css")))
