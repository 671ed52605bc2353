"""A first run on real text that every Python has."""

import sysconfig
import tempfile
from pathlib import Path
from pydoc_data import topics
from typing import Any

import numpy as np

from lexscale.options import WarehouseSettings, load_part
from lexscale.pipeline.analyze import analyze
from lexscale.pipeline.measure import tokenize
from lexscale.pipeline.results import Analysis
from lexscale.settings import StrPath

SEGMENT_LENGTH = 2000  # The help topics are about 65,000 words: too few for many segments of the usual length.


def demo(*, config: StrPath | None = None, **settings: Any) -> Analysis:
    """Analyse Python's help topics, the same words shuffled, and its library's code, as the corpus ``lexscale-demo``.

    The settings are ``warehouse`` and ``engine``.
    """
    options = load_part(WarehouseSettings, config, settings)
    prose = "\n\n".join(dict.fromkeys(topics.topics.values()))
    ids, words = tokenize(prose, "words")
    shuffled = words.take(np.random.default_rng(0).permutation(ids)).to_arrow().to_pylist()
    modules = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    with tempfile.TemporaryDirectory(prefix="lexscale-demo-") as folder:
        Path(folder, "help topics").write_bytes(prose.encode())
        Path(folder, "help topics, shuffled").write_bytes(" ".join(shuffled).encode())
        Path(folder, "library code").write_bytes(b"\n".join(module.read_bytes() for module in modules))
        return analyze(folder, corpus="lexscale-demo", group_by="file", segment_length=SEGMENT_LENGTH, **vars(options))
