"""The scaling laws of language, from one book to a web crawl."""

import importlib
from typing import TYPE_CHECKING, Any

from lexscale.errors import DriftError, LexscaleError

if TYPE_CHECKING:
    from lexscale.pipeline.analyze import analyze, ingest
    from lexscale.pipeline.compare import compare
    from lexscale.pipeline.control import control
    from lexscale.pipeline.demo import demo
    from lexscale.pipeline.evaluate import evaluate
    from lexscale.pipeline.fit_laws import fit_laws
    from lexscale.pipeline.generate import generate
    from lexscale.pipeline.measure import measure
    from lexscale.pipeline.prepare import prepare
    from lexscale.pipeline.resume import count, fit
    from lexscale.pipeline.sql import sql
    from lexscale.pipeline.status import status
    from lexscale.pipeline.train import train
    from lexscale.pipeline.vacuum import vacuum
    from lexscale.pipeline.zipf import zipf
    from lexscale.reporting.api import figures, report

__version__ = "0.2.0"
__all__ = [
    "DriftError",
    "LexscaleError",
    "analyze",
    "compare",
    "control",
    "count",
    "demo",
    "evaluate",
    "figures",
    "fit",
    "fit_laws",
    "generate",
    "ingest",
    "measure",
    "prepare",
    "report",
    "sql",
    "status",
    "train",
    "vacuum",
    "zipf",
]
_MODULES = {
    "count": "pipeline.resume",
    "figures": "reporting.api",
    "fit": "pipeline.resume",
    "ingest": "pipeline.analyze",
    "report": "reporting.api",
}


def __getattr__(name: str) -> Any:
    """Import a public function when it is first used, so that ``import lexscale`` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'lexscale' has no attribute {name!r}")
    module = _MODULES.get(name, f"pipeline.{name}")
    return getattr(importlib.import_module(f"lexscale.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
