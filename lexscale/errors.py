"""The one exception that users are meant to see."""


class LexscaleError(Exception):
    """A fault in the input or the set-up. The message is one line that gives the cause and the remedy.

    Where many files share the fault, each is a note (``__notes__``) of one line.
    """


def first_line(error: Exception) -> str:
    """What a library's error says, less the trace or the advice that follows."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def install(extra: str) -> str:
    """The remedy for a missing library."""
    return f"in lexscale's folder, run: pip install '.[{extra}]'"
