"""Language models, in torch. Training needs only torch, numpy, pyarrow and prepared shards."""

from importlib.util import find_spec

from lexscale.errors import LexscaleError, install
from lexscale.startup import allow_pandas


def require(library: str, extra: str) -> None:
    allow_pandas()
    if find_spec(library) is None:
        raise LexscaleError(f"this needs {library}; {install(extra)}")
