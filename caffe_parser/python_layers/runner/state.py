"""What a layer remembers from one pass to the next."""

import hashlib
import itertools
from collections import deque
from collections.abc import Container, Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from caffe_parser.python_layers.runner.pycaffe import Blob


def state_of(layer: Any, modules: Mapping[str, Any]) -> dict[str, bytes]:
    """A digest of each of its attributes, and of each variable of the user's modules and classes."""
    named = {f"self.{name}": x for name, x in vars(layer).items()}
    for module in modules.values():
        named |= {f"{module.__name__}.{name}": x for name, x in vars(module).items() if not name.startswith("__")}
    seen = {id(layer): layer}
    return {name: digest(x, modules, seen) for name, x in named.items()}


def digest(root: Any, own_modules: Container[str] = (), seen: dict[int, Any] | None = None) -> bytes:
    """Of all that can be reached from `root` and is not yet `seen`. An object of a library counts only by its type."""
    total, pending, seen = hashlib.sha256(), [root], seen or {}
    while pending:
        if isinstance(x := pending.pop(), int | float | complex | str | bytes | np.generic | itertools.count):
            total.update(ascii(x).encode())
        elif isinstance(x, np.ndarray) and not x.dtype.hasobject:
            total.update(ascii(x.shape).encode() + x.tobytes())
        else:
            total.update(type(x).__name__.encode())
            pending += () if id(x) in seen else _contents(x, own_modules)
            seen[id(x)] = x  # which keeps its id from being used again
    return total.digest()


def _contents(x: Any, own_modules: Container[str]) -> Any:
    if isinstance(x, dict):
        return itertools.chain.from_iterable(x.items())
    if isinstance(x, list | tuple | set | deque):
        return x
    if isinstance(x, Blob):
        return [x.data]
    if isinstance(x, FunctionType):
        return x.__defaults__ or ()
    is_own = not isinstance(x, ModuleType) and (x if isinstance(x, type) else type(x)).__module__ in own_modules
    return getattr(x, "__dict__", {}).values() if is_own else ()
