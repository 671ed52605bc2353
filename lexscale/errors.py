"""The one exception that users are meant to see."""


class LexscaleError(Exception):
    """A fault in the input or the set-up. The message is one line that gives the cause and the remedy."""
