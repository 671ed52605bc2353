"""What lexscale computes, written plainly from the definitions in docs/ and sharing no code with it."""

import itertools
import statistics
import unicodedata
from collections import Counter

import numpy as np
import regex
from icu4py.breakers import WordBreaker

JOINERS = set("'’·\u05f3\u05f4\u00ad\u200c\u200d")
is_initial = regex.compile(r"[\p{L}\p{N}]").match
is_medial = regex.compile(r"[\p{L}\p{M}\p{N}]").match
is_unspaced = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]").match


def runs(text):
    """A character at a time, the runs of letters, marks and digits."""
    padded = " " + text.replace("\r\n", "\n").replace("\r", "\n") + " "
    kept = [
        this
        for before, this, after in zip(padded, padded[1:], padded[2:], strict=False)
        if not (this == "\n" and is_unspaced(before) and is_unspaced(after))
    ]
    run = ""
    for this, after in itertools.pairwise([*kept, " ", " "]):
        if (is_medial(this) or (this in JOINERS and is_medial(after))) if run else is_initial(this):
            run += this
        elif run:
            yield run
            run = ""


def words(text):
    tokens = []
    for run in runs(text):
        run = "".join("'" if c in "’ʼ" else c for c in run if c not in "\u00ad\u0640")
        run = unicodedata.normalize("NFC", run.lower()).replace("i\u0307", "i")
        if any(map(is_unspaced, run)):
            tokens.extend(piece for piece in WordBreaker(run, "root") if any(map(is_initial, piece)))
        elif run:
            tokens.append(run)
    return tokens


def lines(text):
    return list(filter(None, map(str.strip, regex.split("[\r\n]", text))))


def word_stats(tokens, length):
    """word: (count, mean, std)."""
    segments = [Counter(tokens[at : at + length]) for at in range(0, len(tokens) - length + 1, length)]
    stats = {}
    for word, count in Counter(tokens).items():
        counts = [segment[word] for segment in segments]
        mean = statistics.fmean(counts) if counts else None
        stats[word] = (count, mean, float(np.std(counts, ddof=1)) if len(counts) > 1 else None)
    return stats


def taylor(tokens, length):
    """alpha, c and epsilon."""
    x, y = np.log10([(mean, std) for _, mean, std in word_stats(tokens, length).values() if std]).T
    alpha, intercept = statistics.linear_regression(x, y)
    return alpha, 10**intercept, np.sqrt(np.mean((y - alpha * x - intercept) ** 2))


def bursty_tokens(seed, count, vocabulary=400):
    """Zipfian words whose ranks drift, so that they come in bursts."""
    random = np.random.default_rng(seed)
    ranks = random.zipf(1.4, count) % vocabulary
    topics = np.repeat(random.integers(0, vocabulary, count // 150 + 1), 150)[:count]
    numbers = np.where(random.random(count) < 0.2, (topics + ranks % 5) % vocabulary, ranks)
    return [f"{'wéλ'[number % 3]}{number}" for number in numbers.tolist()]


def tidy(text):
    return unicodedata.normalize("NFC", regex.sub("\r\n?", "\n", text))


def characters(text):
    return list(tidy(text))


def whitespace(text):
    return regex.findall(r"\P{White_Space}+", tidy(text))


def elisions(text):
    tokens = []
    for word in words(text):
        tokens.append(word[:2])
        for at in range(2, len(word)):
            if word[at - 1] == "'" and "'" not in (word[at - 2], word[at]):
                tokens.append("")
            tokens[-1] += word[at]
    return tokens


def words_and_punctuation(text):
    is_sign, is_mark = regex.compile(r"[\p{P}\p{S}]").match, regex.compile(r"\p{M}").match
    padded = " " + tidy(text) + " "
    kept = [
        this
        for before, this, after in zip(padded, padded[1:], padded[2:], strict=False)
        if not (this == "\n" and is_unspaced(before) and is_unspaced(after))
    ]
    pieces = [""]
    for this, after in itertools.pairwise([*kept, " "]):
        in_word = is_initial(pieces[-1]) and (is_medial(this) or (this in JOINERS and is_medial(after)))
        if in_word or (pieces[-1] and is_mark(this)):
            pieces[-1] += this
        else:
            pieces.append(this if is_initial(this) or is_sign(this) else "")
    tokens = []
    for piece in pieces:
        piece = tidy("".join("'" if c in "’ʼ" else c for c in piece if c not in "\u00ad\u0640"))
        if any(map(is_unspaced, piece)):
            tokens.extend(part for part in WordBreaker(piece, "root") if any(is_initial(c) or is_sign(c) for c in part))
        elif piece:
            tokens.append(piece)
    return tokens
