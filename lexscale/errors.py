"""The one exception that users are meant to see."""


class LexscaleError(Exception):
    """A fault in the input or the set-up. The message is one line that gives the cause and the remedy.

    Where many files share the fault, each is a note (``__notes__``) of one line.
    """
