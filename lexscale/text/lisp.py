"""The docstrings of Common Lisp and Emacs Lisp, which Pygments does not tell from other strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pygments.token import Comment, String

Lexeme = tuple[Any, str]  # its kind in Pygments, and its text

# In each of these forms the docstring is the fourth element, as in (defun f (x) "..." body) and (defvar x 1 "...").
_DEFINERS = {
    *("defun", "defmacro", "defmethod", "defsubst", "deftype", "cl-defun", "cl-defmacro", "cl-defmethod"),
    *("defvar", "defvar-local", "defparameter", "defconstant", "defconst", "defcustom"),
}


@dataclass
class _Form:
    head: str = ""
    last: str = ""  # how its latest element begins
    elements: int = 0


def mark_docstrings(lexemes: Iterable[Lexeme]) -> Iterator[Lexeme]:
    forms, apart, in_docstring = [_Form()], True, False
    for kind, lexeme in lexemes:
        if kind not in String and (kind in Comment or not lexeme.strip()):
            apart, in_docstring = True, False
            yield kind, lexeme
            continue
        form = forms[-1]
        if apart:
            form.head, form.elements = form.head or lexeme.lower(), form.elements + 1
            is_place = (form.elements == 4 and form.head in _DEFINERS) or form.last == ":documentation"
            in_docstring, form.last = is_place and lexeme.startswith('"'), lexeme.lower()
        in_docstring &= kind in String
        apart = kind not in String and lexeme in ("(", "#(")
        if apart:
            forms.append(_Form())
        elif kind not in String and lexeme == ")" and len(forms) > 1:
            forms.pop()
        yield String.Doc if in_docstring else kind, lexeme
