"""The exceptions that users are meant to see."""

from typing import Any


class LexscaleError(Exception):
    """A fault in the input or the set-up. The message is one line that gives the cause and the remedy.

    Where many files share the fault, each is a note (``__notes__``) of one line.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        """It must come back from a worker as it was, whatever arguments its class is made with."""
        return _rebuilt, (type(self), *self.args), vars(self)


class DriftError(LexscaleError):
    """α or β has moved beyond its limit. The run has finished all the same, and ``analysis`` is its result."""

    analysis: Any


def _rebuilt(kind: type[LexscaleError], *args: object) -> LexscaleError:
    return kind.__new__(kind, *args)


def first_line(error: Exception) -> str:
    """What a library's error says, less the trace or the advice that follows."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def install(extra: str) -> str:
    """The remedy for a missing library."""
    return f"in lexscale's folder, run: pip install '.[{extra}]'"
