"""The page itself, opened in headless Chromium."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
import tables
from warehouses import HOSTILE

from lexscale.reporting.wording import shown

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        pytest.skip("the page's tests need chromium on the PATH")
    api = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def opened(browser, report, width=1280, **options):
    """The page, which must make no request, log nothing and open no dialog."""
    url, events = Path(report.out).as_uri(), []
    with browser.new_context(viewport={"width": width, "height": 900}, offline=True, **options) as context:
        page = context.new_page()
        for name in ("console", "pageerror", "dialog", "request"):
            page.on(name, lambda event: events.append(getattr(event, "url", event)))
        page.goto(url)
        yield page
    assert events == [url]


def dot_of(page, word):
    """Where the dot of a named word is drawn, by the SVG alone: a name's leader starts there."""
    figure = page.locator("#taylor figure").first
    figure.scroll_into_view_if_needed()
    names = figure.locator("text[style*='#b84a00']").all_text_contents()
    box = figure.locator("use[style*='#b84a00']").nth(names.index(word)).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_hover_shows_the_word(browser, books, books_report):
    words = [row for row in tables.rows(books, "word_stats") if row["text"] == "6.txt" and row["std"]]
    word = max(words, key=lambda row: row["residual"])
    with opened(browser, books_report) as page:
        page.mouse.move(*dot_of(page, word["word"]))
        assert page.inner_text("#tip b") == word["word"]
        assert page.inner_text("#tip span").startswith(f"{word['count']}×")
        page.mouse.move(0, 0)
        assert page.is_hidden("#tip")
    with opened(browser, books_report, 390, has_touch=True) as page:
        page.touchscreen.tap(*dot_of(page, word["word"]))
        assert (page.is_visible("#tip"), page.inner_text("#tip b")) == (True, word["word"])


def test_a_button_shows_its_text_in_every_section(browser, books_report):
    with opened(browser, books_report) as page:
        assert page.locator(".summary strong:visible").all_inner_texts() == ["6."] * 4
        page.locator("#zipf button").last.click()
        assert page.locator(".summary strong:visible").all_inner_texts() == ["0."] * 4
    with opened(browser, books_report, java_script_enabled=False) as page:
        assert page.locator(".summary strong:visible").all_inner_texts() == ["6.", "0."] * 4


def test_hostile_words_stay_text(browser, hostile_report):
    with opened(browser, hostile_report) as page:
        assert page.inner_text("h1") == "</title><script>alert('$x$')</script>" == page.title().rpartition(" · ")[0]
        assert page.locator("script:not([type]), i, main b").count() == 1
        assert {shown(word, 18) for word in HOSTILE} <= set(page.locator("#taylor td").all_text_contents())
        labels = page.locator("[data-name=boxes] text").all_text_contents()
        assert {"</svg><b>", "$x$", r"$\frac$", "_hidden", "鯨魚", "φάλαινα", r"a\x1b\x07\u202eb"} <= set(labels)
        page.mouse.move(*dot_of(page, shown(HOSTILE[-1], 16)))
        assert page.inner_text("#tip b") == HOSTILE[-1]


@pytest.mark.parametrize("width", [320, 390, 820, 1440])
def test_nothing_scrolls_sideways_or_leaves_its_figure(browser, books_report, hostile_report, width):
    escaped = """[...document.querySelectorAll("svg text")].filter((text) => {
        const [inner, outer] = [text, text.ownerSVGElement].map((element) => element.getBoundingClientRect());
        return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
    }).map((text) => text.textContent)"""
    for report in (books_report, hostile_report):
        with opened(browser, report, width) as page:
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(escaped) == []
