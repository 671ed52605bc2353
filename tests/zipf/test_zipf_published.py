"""Published and independently computed values. Those on real texts need the data folder."""

import numpy as np
import pytest
from scipy import stats

from lexscale.laws.zipf import Spectrum, paper
from lexscale.pipeline.zipf import zipf, zipf_paper


def column(fits, name):
    return [getattr(fit, name) for fit in fits]


def test_figure_2():
    """The paper's limit for f1 is 10.98; those it gives for f2 and f3 do not follow from its own set-up."""
    ratios = paper.null_experiments(paper.EXPERIMENTS, seed=0)
    fits = paper.paper_fits(Spectrum([1, 2, 9], [30, 9, 1]), ratios, seed=0)
    assert column(fits, "null_mean") == pytest.approx([1, -87, -421], rel=0.05)
    assert column(fits, "null_deviation") == pytest.approx([2**0.5, 20, 38], rel=0.05)
    # Each limit rests on 13 samples, and is allowed three times the spread that this gives it.
    for limit, expected, spread in zip(column(fits, "lr_limit"), [10.9, -29, -308], [0.5, 1.7, 3.3], strict=True):
        assert limit == pytest.approx(expected, abs=3 * spread)


def test_the_papers_ks_comparison_is_the_two_sample_test():
    first, second = np.random.default_rng(0).zipf(1.7, 5000), np.random.default_rng(1).zipf(1.8, 1000)
    distance = stats.ks_2samp(first, second).statistic
    found = paper.two_sample_p_value(*(Spectrum.from_counts(counts).tail(1) for counts in (first, second)))
    assert found == pytest.approx(stats.kstwobign.sf(distance * (5000 * 1000 / 6000) ** 0.5))


def test_clausets_words(data):
    report = zipf(data / "paper/clauset-words.txt")
    assert column(report.zipf, "beta") == pytest.approx([1.774810, 1.960060, 1.554649], abs=1e-6)
    assert column(report.zipf, "lr") == pytest.approx([1220.76, 1451.62, -34.36], abs=0.005)
    assert column(report.zipf, "ks") == pytest.approx([0.0346317, 0.0027246, 0.0687833], abs=1e-7)
    assert [fit.p_value > 0.05 for fit in report.zipf] == column(report.zipf, "best") == [False, True, False]


def test_clausets_words_from_the_chosen_cutoff(data):
    f1 = zipf(data / "paper/clauset-words.txt", xmin="auto", simulations=200).zipf[0]
    assert f1.xmin == 7
    assert f1.beta == pytest.approx(1.952728, abs=1e-6)
    assert f1.ks == pytest.approx(0.00825, abs=5e-6)
    assert f1.p_value > 0.1


def test_the_danish_bible(data):
    testaments = [data / "paper/da-bible-ot-2144.txt.gz", data / "paper/da-bible-nt-2143.txt.gz"]
    report = zipf_paper(testaments, layout="text", encoding="latin-1", simulations=1000)
    assert report.types == 24_407
    assert column(report.paper, "beta") == pytest.approx([1.607833, 1.739869, 1.475269], abs=1e-6)
    assert column(report.paper, "lr") == pytest.approx([6704.42, 7193.90, 5259.21], abs=0.005)
    assert all(column(report.paper, "rejects_null"))


def test_the_top_words_of_danish_subtitles(data):
    report = zipf(data / "paper/da-subtitles-2016-50k.txt", simulations=0)
    assert (report.types, report.layout, report.zipf[0].xmin) == (50_000, "words", 24)
    assert "--xmin 24" in report.notes[0]
