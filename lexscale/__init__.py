"""The scaling laws of language, from one book to a web crawl."""

import importlib
from typing import TYPE_CHECKING, Any

from lexscale.errors import LexscaleError

if TYPE_CHECKING:
    from lexscale.pipeline.analyze import analyze
    from lexscale.pipeline.compare import compare
    from lexscale.pipeline.control import control
    from lexscale.pipeline.demo import demo
    from lexscale.pipeline.evaluate import evaluate
    from lexscale.pipeline.fit_laws import fit_laws
    from lexscale.pipeline.generate import generate
    from lexscale.pipeline.measure import measure
    from lexscale.pipeline.prepare import prepare
    from lexscale.pipeline.sql import sql
    from lexscale.pipeline.train import train
    from lexscale.pipeline.zipf import zipf
    from lexscale.reporting.api import figures, report

__version__ = "0.1.0"
__all__ = [
    "LexscaleError",
    "analyze",
    "compare",
    "control",
    "demo",
    "evaluate",
    "figures",
    "fit_laws",
    "generate",
    "measure",
    "prepare",
    "report",
    "sql",
    "train",
    "zipf",
]


def __getattr__(name: str) -> Any:
    """Import a public function when it is first used, so that ``import lexscale`` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'lexscale' has no attribute {name!r}")
    module = "reporting.api" if name in ("figures", "report") else f"pipeline.{name}"
    return getattr(importlib.import_module(f"lexscale.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
