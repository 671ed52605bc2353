"""Zipf's law: three models of a frequency spectrum, fitted by maximum likelihood and tested by simulation."""

from typing import TYPE_CHECKING, Any

from lexscale.laws.zipf.results import ZipfFit, ZipfResult
from lexscale.laws.zipf.spectrum import Spectrum

if TYPE_CHECKING:
    from lexscale.laws.zipf.inference import fit_zipf

__all__ = ["Spectrum", "ZipfFit", "ZipfResult", "fit_zipf"]


def __getattr__(name: str) -> Any:
    """The tables' schemas need the results, and must not pay for Numba and Minuit."""
    if name != "fit_zipf":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lexscale.laws.zipf import inference

    return inference.fit_zipf
