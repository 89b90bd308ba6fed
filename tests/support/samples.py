"""The captures that the vendor's tools were run on, and the vendor's answers for them.

tests/answers/synthetic.tar.xz holds what the vendor's script engine 26.0.0 made of five scenarios of our generator, at
their defaults, with the two required behaviours of docs/differences.md switched on. The folder `train-exported` in it
has the databases that the vendor's export adds to `train`. All other samples are in ../shared.
"""

import shutil

from support.needs import ROOT, need_shared
from support.results import writable_copy

SYNTHETIC = ("train", "train-exported", "level0", "graph", "mixed", "two-devices")


class Samples:
    """Names are such as `made/train` and `real/910b-eye`. Only those that are not synthetic can skip a test."""

    def __init__(self, made, once):
        self.made, self.once = made, once

    def capture(self, name):
        scenario = name.removeprefix("made/")
        if scenario not in SYNTHETIC:
            return need_shared() / "captures" / name
        return self.once(name, self._export) if scenario == "train-exported" else self.made(scenario)

    def answers(self, name):
        """The folder of the vendor's files. A cut is named like `made/graph/model1-iter2`."""
        below = name.removeprefix("made/").removesuffix("-exported")
        if below.partition("/")[0] not in SYNTHETIC:
            return need_shared() / "expected" / name
        return self.once("answers", _unpack) / below

    def _export(self, folder):
        train = self.made("train")
        shutil.copyfile(train.parent / "truth.json", folder / "truth.json")
        capture = writable_copy(train, folder / train.name)
        databases = capture / "device_0" / "sqlite"
        (databases / "soc_log.db").unlink()
        shutil.copytree(self.once("answers", _unpack) / "train-exported", databases, dirs_exist_ok=True)
        return capture


def _unpack(folder):
    shutil.unpack_archive(ROOT / "tests" / "answers" / "synthetic.tar.xz", folder, filter="data")
    return folder
