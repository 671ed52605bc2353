"""Published texts against values from an independent, plain implementation of the definitions."""

import gzip

import pytest

import lexscale


@pytest.mark.parametrize(
    ("pattern", "settings", "tokens", "types", "alpha", "epsilon"),
    [
        ("en-moby-dick.tokens.gz", {"tokenizer": "lines"}, 254_654, 20_472, 0.573831, 0.062341),
        ("en-moby-dick-2701.txt.gz", {}, 216_986, 17_558, 0.578236, 0.066588),
        ("fr-les-miserables-*", {"encoding": "latin-1"}, 524_109, 31_904, 0.571000, 0.061035),
        ("shakespeare", {}, 924_154, 26_911, 0.594379, 0.094487),
        ("zh-hong-lou-meng-24264.txt.gz", {}, 523_605, 20_124, 0.585856, 0.072465),
    ],
)
def test_taylor(data, here, pattern, settings, tokens, types, alpha, epsilon):
    (text,) = lexscale.analyze(data / "paper" / pattern, simulations=0, **settings).texts
    assert (text.tokens, text.types) == (tokens, types)
    assert (text.taylor[0].alpha, text.taylor[0].epsilon) == pytest.approx((alpha, epsilon), abs=1e-6)


def test_zipf_of_the_danish_bible(data, here):
    (text,) = lexscale.analyze(data / "paper/da-bible-*", encoding="latin-1", simulations=0).texts
    assert text.types == 24_407
    assert [fit.beta for fit in text.zipf] == pytest.approx([1.607833, 1.739869, 1.475269], abs=1e-6)
    assert [fit.lr for fit in text.zipf] == pytest.approx([6704.42, 7193.90, 5259.21], abs=0.01)


def test_whale_and_ahab_are_among_the_burstiest_words(data, here):
    lexscale.analyze(data / "paper/en-moby-dick-2701.txt.gz", simulations=0)
    query = """select word from word_stats where residual is not null
               qualify percent_rank() over (order by residual desc) < 0.01"""
    burstiest = lexscale.sql(query)["word"].to_pylist()
    assert len(burstiest) < 200
    assert {"whale", "ahab"} <= set(burstiest)


def test_measure_cleans_a_string_as_analyze_cleans_a_file(data):
    book = gzip.decompress((data / "paper/en-moby-dick-2701.txt.gz").read_bytes()).decode()
    assert lexscale.measure(book, simulations=0).taylor[0].alpha == pytest.approx(0.578236, abs=1e-6)


def test_one_command_and_one_query_give_alpha_by_language(data, here):
    lexscale.analyze(data / "books", metadata=data / "sources.csv", group_by="file", simulations=0)
    query = """select metadata['language'] as language, count(*) as books, avg(alpha) as alpha
               from taylor_fits join texts using (corpus, text) group by all"""
    languages = {row["language"]: row for row in lexscale.sql(query).to_pylist()}
    assert len(languages) == 14
    assert (languages["en"]["books"], languages["en"]["alpha"]) == (20, pytest.approx(0.575, abs=5e-4))
