"""What is drawn is what the tables hold."""

from collections import Counter
from itertools import combinations
from statistics import fmean, median

import numpy as np
import pytest
import tables
from scipy.special import zeta

import lexscale
from lexscale.reporting.plots.curves import PowerLaw, power_law
from lexscale.reporting.plots.ratios import null_ratio_histograms
from lexscale.reporting.sections.scales import _sweep_curve

TEXT = "6.txt"


@pytest.fixture(scope="module")
def figures(books):
    return lexscale.figures("books", warehouse=books, text=TEXT)


@pytest.fixture
def rows(books):
    def matching(table, **wanted):
        return [row for row in tables.rows(books, table) if all(row[key] == wanted[key] for key in wanted)]

    return matching


def points(line):
    return dict(zip(*line.get_data(), strict=True))


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_every_figure_has_its_name(figures):
    of_text = ("taylor", "control-shuffle", "ranks", "spectrum", "ratios", "heaps", "ebeling")
    shared = {"boxes", "histogram", "sweep", "growth", "history-books", "comparison-books-by-language"}
    assert set(figures) == shared | {f"{kind}-6" for kind in of_text}


def test_the_scatter_holds_every_word_and_the_line(figures, rows):
    axes, (fit,) = figures["taylor-6"].axes[0], rows("taylor_fits", text=TEXT, segment_length=100)
    words = {(row["mean"], row["std"]) for row in rows("word_stats", text=TEXT) if row["std"]}
    dots = axes.collections[0]
    assert set(map(tuple, dots.get_offsets().tolist())) <= words
    assert dots.get_array().sum() == fit["points"]
    x, y = axes.lines[0].get_data()
    assert y == pytest.approx(fit["c"] * x ** fit["alpha"])


def test_the_outliers_are_named_at_their_points_and_no_names_overlap(figures, rows):
    axes, words = figures["taylor-6"].axes[0], {row["word"]: row for row in rows("word_stats", text=TEXT)}
    names = [text.get_text() for text in axes.texts]
    ranked = sorted((word for word in words if words[word]["std"]), key=lambda word: words[word]["residual"])
    assert {ranked[0], ranked[-1]} <= set(names)
    for name, leader in zip(names, axes.lines[1:], strict=True):
        assert tuple(leader.get_xydata()[0]) == (words[name]["mean"], words[name]["std"])
    assert not any(a.overlaps(b) for a, b in combinations([text.get_window_extent() for text in axes.texts], 2))


def test_the_boxes_and_the_histogram_hold_each_groups_exponents(figures, rows):
    alphas = [row["alpha"] for row in sorted(rows("taylor_fits", segment_length=100), key=lambda row: row["text"])]
    expected = {"shuffled (28)": [row["alpha"] for row in rows("controls", segment_length=100)]}
    expected |= {"en (4)": alphas[:4], "da (3)": alphas[4:]}
    axes = figures["boxes"].axes[0]
    clouds = [dots for dots in axes.collections if dots.get_zorder() == 3]
    for label, dots, bar in zip(axes.get_yticklabels(), clouds, axes.lines, strict=True):
        values = expected.pop(label.get_text())
        assert dots.get_offsets()[:, 0].tolist() == sorted(values)
        assert bar.get_xdata()[0] == pytest.approx(median(values))
    assert not expected

    assert legend(figures["histogram"]) == ["en", "da"]
    for bars, values in zip(figures["histogram"].axes[0].containers, (alphas[:4], alphas[4:]), strict=True):
        assert sum(bars.datavalues) == len(values)
        assert [sum(0 <= a - bar.get_x() < bar.get_width() for a in values) for bar in bars] == list(bars.datavalues)


def test_the_sweep_is_each_groups_mean_and_the_controls(figures, rows):
    assert legend(figures["sweep"]) == ["en", "da", "shuffled"]
    english, _, shuffled = map(points, figures["sweep"].axes[0].lines)
    assert list(english) == list(shuffled) == [10, 18, 32, 56, 100, 178, 316, 562]
    for length in english:
        fits = [row["alpha"] for row in rows("taylor_fits", segment_length=length) if row["text"] < "4"]
        assert english[length] == pytest.approx(fmean(fits))
        assert shuffled[length] == pytest.approx(fmean(row["alpha"] for row in rows("controls", segment_length=length)))


def test_a_sweep_marks_where_texts_drop_out():
    fits = {10: 3, 50: 1, 100: 3, 1000: 2}
    curve = _sweep_curve("", "", [{"segment_length": x, "fits": n, "alpha": 0.5} for x, n in fits.items()], "text")
    assert (curve.x, curve.firm) == ([10, 100, 1000], 2)


def test_growth_and_the_other_laws_are_their_tables(figures, rows):
    assert points(figures["growth"].axes[0].lines[0]) == {r["tokens"]: r["alpha"] for r in rows("growth", text=TEXT)}
    (fit,) = rows("law_fits", text=TEXT)
    for law in ("heaps", "ebeling"):
        measured, line, *_ = map(points, figures[f"{law}-6"].axes[0].lines)
        assert measured == {row["x"]: row["y"] for row in rows("curves", text=TEXT, law=law)}
        assert line == pytest.approx({x: fit[f"{law}_factor"] * x ** fit[f"{law}_exponent"] for x in line})


@pytest.mark.parametrize("fit", [None, PowerLaw("fit", 0.1, -0.5)])
def test_a_correlation_below_zero_is_shown_unless_the_axis_is_logarithmic(fit):
    axes = power_law("", "", "", np.array([1, 10, 100]), np.array([0.1, 0.03, -0.01]), fit, None).figure.axes[0]
    assert (axes.get_yscale(), list(points(axes.lines[0]))) == (("log", [1, 10]) if fit else ("linear", [1, 10, 100]))


def test_a_control_is_drawn_beside_the_texts_own_line(figures, rows):
    axes = figures["control-shuffle-6"].axes[0]
    assert axes.collections[0].get_array().sum() == sum(row["words"] for row in rows("control_points", text=TEXT))
    fits = rows("controls", text=TEXT, sample=0, segment_length=100) + rows(
        "taylor_fits", text=TEXT, segment_length=100
    )
    for line, fit in zip(axes.lines, fits, strict=True):
        assert line.get_ydata() == pytest.approx(fit["c"] * line.get_xdata() ** fit["alpha"])


def test_ranks_and_spectrum_follow_the_counts_and_the_models(figures, rows):
    counts = [row["count"] for row in rows("word_stats", text=TEXT)]
    (f1,), (f2,) = (rows("zipf_fits", text=TEXT, model=model) for model in ("f1", "f2"))
    axes = figures["ranks-6"].axes[0]
    words = points(axes.lines[0])
    assert words == {sum(other >= count for other in counts): count for count in words.values()}
    assert (words[1], words[len(counts)]) == (max(counts), 1)
    rank, n = axes.lines[2].get_data()
    assert rank == pytest.approx(len(counts) * n ** (1 - f2["beta"]))
    band = axes.collections[1].get_paths()[0].vertices
    edges = [len(counts) * n[-1] ** (1 - f2["beta"] + sign * 5 * f2["beta_error"]) for sign in (-1, 1)]
    assert sorted(set(band[band[:, 1] == n[-1], 0])) == pytest.approx(edges)

    binned, model, *_ = figures["spectrum-6"].axes[0].lines
    assert (points(binned)[1], points(binned)[2]) == (Counter(counts)[1], Counter(counts)[2])
    n, types = model.get_data()
    assert types == pytest.approx(len(counts) * n ** -f1["beta"] / zeta(f1["beta"]))


def test_the_null_ratios_are_the_runs_own(figures, rows):
    for axes, model in zip(figures["ratios-6"].axes, ("f1", "f2", "f3"), strict=True):
        (fit,), (counts, edges, _) = rows("zipf_fits", text=TEXT, model=model), axes.patches[0].get_data()
        # Of 740 samples the limit is the largest, so only the stored seed gives it again.
        assert (counts.sum(), edges[-1], axes.lines[-1].get_xdata()[0]) == (740, fit["lr_limit"], fit["lr_limit"])
        assert f"observed {fit['lr']:,.1f}" in axes.texts[-1].get_text()


def test_an_observed_ratio_is_a_line_if_near_and_else_an_arrow():
    figure = null_ratio_histograms("", np.tile(np.linspace(0, 10, 50), (3, 1)), [None] * 3, [4, 900, -900]).figure
    assert [[line.get_xdata()[0] for line in axes.lines] for axes in figure.axes] == [[4], [], []]
    assert [axes.texts[-1].get_text() for axes in figure.axes] == [
        "observed 4.0",
        "observed 900.0 →",
        "← observed −900.0",
    ]


def test_history_joins_no_alphas_of_different_segment_lengths(figures, rows):
    assert legend(figures["history-books"]) == ["segments of 50", "segments of 100"]
    for run, (line, length) in enumerate(zip(figures["history-books"].axes[0].lines, (50, 100), strict=True), 1):
        assert points(line) == pytest.approx({run: fmean(r["alpha"] for r in rows("history", segment_length=length))})


def test_a_comparison_shows_its_own_exponents(figures, rows):
    dots = [d for d in figures["comparison-books-by-language"].axes[0].collections if d.get_zorder() == 3]
    assert sorted(x for d in dots for x, _ in d.get_offsets()) == sorted(row["alpha"] for row in rows("comparisons"))


def test_moby_dick(data, here):
    lexscale.analyze(data / "paper/en-moby-dick-2701.txt.gz", corpus="Moby Dick", simulations=0)
    axes = lexscale.figures()["taylor-moby-dick"].axes[0]
    assert axes.get_legend().get_texts()[0].get_text() == "α = 0.578, ε = 0.067"
    assert {"whale", "to"} <= {text.get_text() for text in axes.texts}
