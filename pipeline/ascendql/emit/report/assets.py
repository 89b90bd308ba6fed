"""The scripts and styles that the page carries."""

import json
from base64 import b64encode
from importlib.metadata import distribution
from pathlib import Path

PAGE = Path(__file__).with_name("page")


def chart_library() -> str:
    """plotly.js with its licence, from the files of the Python package, which is never imported."""
    package = distribution("plotly")
    script = Path(str(package.locate_file("plotly/package_data/plotly.min.js"))).read_text(encoding="utf-8")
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
