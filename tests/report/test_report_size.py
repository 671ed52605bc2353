"""The page stays small however large the warehouse."""

import json
import re
from pathlib import Path

import pytest
import warehouses

import lexscale

LIMIT = 5 * 10**6


def test_three_million_types(books, here):
    residuals = warehouses.with_vocabulary(warehouses.multiplied(books, here / "w", 1, 1), 3 * 10**6)
    written = lexscale.report(warehouse="w")
    page = Path(written.out).read_text()
    assert 4 * written.bytes < LIMIT  # Four such texts would be shown by default.
    assert "The 3,000,000 words" in page
    tips = json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])
    assert {str(residuals.argmax()), str(residuals.argmin())} <= {text.partition("\n")[0] for _, _, text in tips}


@pytest.mark.parametrize(("corpora", "texts"), [(1, 1000), (500, 6)])
def test_many_texts_and_many_corpora(books, here, corpora, texts):
    written = lexscale.report(warehouse=warehouses.multiplied(books, here / "w", corpora, texts))
    assert written.bytes < LIMIT
    assert f"Over {corpora * texts:,} texts" in written.findings[0]
    assert (len(written.texts), written.group_by) == (4, "corpus" if corpora > 1 else "language")
