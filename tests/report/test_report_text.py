"""Users' text stays text, in any script."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lexscale
from lexscale.reporting.plots import fonts
from lexscale.reporting.plots.curves import Curve, alpha_curves
from lexscale.reporting.plots.saving import file_bytes, inline_svg
from lexscale.reporting.wording import shown, slugs


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\0\n\u202e\uffff", r"a\x00\n\u202e\uffff"),
        (" ", "␣"),
        ("می\u200cروم", "می\u200cروم"),
        ("a" * 10**6 + "z", "aaaaaaaaa…aaaaaaaaz"),
        ("鯨" * 11, "鯨鯨鯨鯨…鯨鯨鯨鯨"),
    ],
    ids=range(5),
)
def test_shown(text, expected):
    assert shown(text, 20) == expected


def test_a_pile_of_accents_is_cut():
    assert len(shown("e" + "\u0301" * 10**5, 20)) < 60


def test_names_become_distinct_plain_file_names():
    names = ["../../etc/x", "A b.txt.gz", "a-b", "A B", "紅樓夢", "$\0", "", "x" * 500]
    assert slugs(names) == ["etc-x", "a-b", "a-b-2", "a-b-3", "紅樓夢", "text", "text-2", "x" * 48]


def test_exports_stay_in_their_folder_and_are_valid(hostile_report):
    paths = list(map(Path, hostile_report.figures))
    assert {path.parent for path in paths} == {Path(hostile_report.folder)}
    assert "taylor-script-alert-1-script.svg" in [path.name for path in paths]
    for path in paths:
        assert not [element for element in ElementTree.parse(path).iter() if element.tag.endswith("script")]
    assert not re.search("[\0-\x08\x0b-\x1f\u202e]", Path(hostile_report.out).read_text())


def curves_named(*names):
    return alpha_curves(
        "title", "x", "y", [Curve(name, "red", [10, 100], [0.5, 0.6], ["", ""]) for name in names]
    ).figure


def test_legends_keep_underscores_and_dollars():
    names = ["_hidden", "$x$", r"$\frac$", 'a  <g id="1.2345">']
    figure = curves_named(*names)
    figure.savefig(io.BytesIO())  # As mathematics, the third would fail.
    assert set(names) <= set(ElementTree.fromstring(inline_svg(figure, "name").replace("xlink:", "")).itertext())


def test_greek_and_chinese_get_fonts_that_have_them():
    figure = curves_named("φάλαινα", "鯨魚")
    if fonts.unshown(figure) == {"鯨", "魚"} and not any("cjk" in file.lower() for file in fonts.installed_fonts()):
        pytest.skip("this needs a Chinese font, such as Debian's fonts-noto-cjk")
    assert not fonts.unshown(figure)
    figure.savefig(io.BytesIO())  # matplotlib warns of a missing glyph, and a warning fails a test.
    assert file_bytes(figure, "pdf") == file_bytes(figure, "pdf")


def test_without_a_font_exports_get_one_warning_and_the_page_none(hostile, here, command, monkeypatch):
    monkeypatch.setattr(fonts, "_font_with", lambda characters: None)
    flags = "--warehouse", hostile, "--group-by", "text", "--max-texts", 0
    assert "warning" not in command("report", *flags)[2]
    assert "鯨魚" in Path("lexscale-report.html").read_text()
    status, _, error = command("report", *flags, "--figures", "figures", "--figure-format", "pdf,png")
    assert (status, error.count("warning"), error.count("fonts-noto-cjk")) == (0, 1, 1)


def test_a_name_is_a_parameter_and_not_sql(hostile, hostile_report):
    assert lexscale.figures(hostile_report.corpora, warehouse=hostile, text="../../'\"`{{7*7}}")["taylor-7-7"]
