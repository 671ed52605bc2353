"""Language models, in torch. Training needs only torch, numpy, pyarrow and prepared shards."""

from importlib.util import find_spec

from lexscale.errors import LexscaleError, install


def require(library: str, extra: str) -> None:
    if find_spec(library) is None:
        raise LexscaleError(f"this needs {library}; {install(extra)}")
