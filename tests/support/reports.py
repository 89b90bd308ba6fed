"""Reading a report, with and without a browser."""

import json
import re
from pathlib import Path

from ascendql.answers.summary import read_devices
from ascendql.emit.report.render import render_report
from ascendql.library import load_graph
from ascendql.options import Resources
from ascendql.result.manifest import read_manifest

MARKUP = """</script><!--<b>x</b><a href="#x">y</a><img src=x onerror='console.error(1)'>%{x}{{7*7}}&amp;=#"""
AUDIT = (Path(__file__).parents[1] / "report" / "audit.js").read_text(encoding="utf-8")
DRAW_CHARTS = "import('report/chart').then((charts) => charts.drawAll())"


def html(out):
    return (out / "report.html").read_text(encoding="utf-8")


def render_again(out):
    page = render_report(out, read_manifest(out), load_graph(), read_devices(out), None, out.parent, Resources())
    (out / "report.html").write_text(page, encoding="utf-8")
    return out


def embedded(out):
    """The page's data, with each table as a list of dictionaries."""
    data = json.loads(re.search('id="report-data">(.*?)</script>', html(out), re.DOTALL)[1])
    for name, table in data.pop("tables").items():
        data[name] = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
    return data


def address(out, view=""):
    return f"{(out / 'report.html').as_uri()}#{view}"
