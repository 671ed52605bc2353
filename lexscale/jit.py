"""How every Numba kernel is compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Before it loads a kernel, Numba imports all that it would need to compile one, and much of SciPy.

    The machine code needs only the runtime. If there is none to load, the compiler makes those imports itself.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except (AttributeError, TypeError, OSError):  # The method is private, and a later Numba may change it.
            return super().load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile on first use, release the GIL, and keep the machine code on disk where that is possible."""
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # No cache folder is writable, as on some clusters.
        compiled._cache = _Cache(function)
    return compiled
