"""Imports every module and Python stage of the installed package, since a demo run reaches only some."""

import importlib
import pkgutil
import runpy

import ascendql
from ascendql.library import load_graph

# The first needs Dask, and the second would run the command.
LEFT_OUT = {"ascendql.fanout.remote", "ascendql.__main__"}

for module in pkgutil.walk_packages(ascendql.__path__, "ascendql."):
    if module.name not in LEFT_OUT:
        importlib.import_module(module.name)
for stage in load_graph():
    if stage.code:
        runpy.run_path(str(stage.path))
