"""Zipf's law: three models of a frequency spectrum, fitted by maximum likelihood and tested by simulation."""

from lexscale.laws.zipf.inference import fit_zipf
from lexscale.laws.zipf.results import ZipfFit, ZipfResult
from lexscale.laws.zipf.spectrum import Spectrum

__all__ = ["Spectrum", "ZipfFit", "ZipfResult", "fit_zipf"]
