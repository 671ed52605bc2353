import gzip
import json
from collections import Counter

import pytest
import tables
from tokenising import tokens

import lexscale
from lexscale.errors import LexscaleError

PYTHON = '''#!/usr/bin/env python
"""A module."""
def f(x):  # a comment
    r"""A docstring."""
    return x == b"no # comment, here"
'''
PYTHON_TOKENS = 'def f ( x ) : return x == b " no # comment , here "'
CPP = """#include <vector>
#define MAX(a) (a+1) // gone
/* gone
   too */
int main() { return 0; } /// gone
"""
LISP = """; gone
(defun add-one (x) "Gone (too." #| gone |# (list "kept" x))
(defvar *x* '(1 "a") "Gone.")
(defvar *y* "kept")
(defclass c () () (:documentation "Gone."))
"""
LISP_TOKENS = (
    '( defun add-one ( x ) ( list " kept " x ) ) ( defvar *x* \' ( 1 " a " ) ) ( defvar *y* " kept " ) '
    "( defclass c ( ) ( ) ( :documentation ) )"
)


@pytest.mark.parametrize(
    ("file", "language", "text", "expected"),
    [
        ("a.py", "Python", PYTHON, PYTHON_TOKENS),
        ("a.cpp", "c++", CPP, "# include < vector > # define MAX ( a ) ( a + 1 ) int main ( ) { return 0 ; }"),
        ("a.lisp", "lisp", LISP, LISP_TOKENS),
        ("a.el", "elisp", '(defun f (x)\n  "Gone `x\' \\" too."\n  "kept") ; gone', '( defun f ( x ) " kept " )'),
        ("a.hs", "haskell", "-- | gone\nf x' = x' >>= g {- gone {- too -} -}\n", "f x' = x' >>= g"),
        ("b.tar/Makefile", "make", "# gone\nall: a.o\n", "all : a . o"),
    ],
)
def test_comments_and_docstrings_go_and_the_rest_stays(file, language, text, expected):
    assert tokens("code", text, f"/src/{file}") == expected.split()
    assert tokens(f"code:{language}", text.replace("\n", "\r\n"), "misnamed.txt") == expected.split()


def counts():
    return {row["word"]: row["count"] for row in tables.rows("w", "word_stats")}


def test_a_source_tree(here):
    (here / "src").mkdir()
    (here / "src/a.py").write_text(PYTHON * 20)
    (here / "src/b.hs.gz").write_bytes(gzip.compress(b"x = 1 -- gone\n"))
    (here / "src/py.typed").write_text("\n")
    lexscale.analyze("src", tokenizer="code", piece_bytes=100, simulations=0, warehouse="w")
    assert counts() == Counter(PYTHON_TOKENS.split() * 20 + ["x", "=", "1"])


def test_records_need_their_language_named(here):
    (here / "a.jsonl").write_text(json.dumps({"text": PYTHON}) + "\n")
    with pytest.raises(LexscaleError, match=r"a\.jsonl: records .* --tokenizer code:python"):
        lexscale.analyze("a.jsonl", tokenizer="code", warehouse="w")
    lexscale.analyze("a.jsonl", tokenizer="code:python", simulations=0, warehouse="w")
    assert counts() == Counter(PYTHON_TOKENS.split())


@pytest.mark.parametrize(
    ("file", "tokenizer", "words"),
    [
        ("vector", "code", "vector: the file's name does not tell its language; name it, as in --tokenizer code:"),
        ("notes.txt", "code", "--exclude"),
        ("a.py", "code:pyhton", "did you mean 'code:python'"),
        ("a.py", "code:%%%%", "pygmentize -L"),
    ],
)
def test_an_unknown_language_gets_the_remedy(file, tokenizer, words, here, command):
    (here / file).write_text("x = 1")
    status, _, errors = command("analyze", file, "--tokenizer", tokenizer)
    assert status != 0
    assert words in errors.splitlines()[-1]
