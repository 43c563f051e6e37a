"""The placeholder for a module that is not installed. Code may import it, so long as the layer does not use it."""

from typing import Any, NoReturn

import numpy as np

from caffe_parser.python_layers.tracing.placeholder import leaves
from caffe_parser.python_layers.tracing.refusals import PLUGIN, refuse, user_frames


class Missing:
    """A module, or anything that is taken from one."""

    __all__ = ()

    def __init__(self, name: str) -> None:
        vars(self)["__name__"] = name

    def __getattr__(self, name: str) -> "Missing":
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return Missing(f"{vars(self)['__name__']}.{name}")

    def __call__(self, *arguments: Any, **options: Any) -> "Missing":
        """A module may call it while it is imported, as in `matplotlib.use("Agg")`, if that can change nothing."""
        is_importing = any(frame.f_code.co_name == "<module>" for frame in user_frames())
        given = (*arguments, *options.values())
        if not is_importing or any(isinstance(x, np.ndarray | list | dict) for x in (*given, *leaves(given))):
            self._is_used()
        return self

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        return (type("Missing", (), {"__init__": lambda *_, **__: self._is_used()}),)

    def _is_used(self, *_: Any, **__: Any) -> NoReturn:
        name = vars(self)["__name__"]
        if name.startswith("caffe."):
            refuse(f"the code uses `{name}`, which only Caffe itself has", PLUGIN)
        help = (
            f"install `{name.partition('.')[0]}` beside caffe-parser, or add its folder with --python-path. "
            f"If it is compiled code that works on the data, {PLUGIN}"
        )
        refuse(f"the code uses `{name}`, which cannot be imported", help, "missing-module")

    __array__ = __bool__ = __contains__ = __eq__ = __float__ = __getitem__ = __index__ = __iter__ = _is_used
    __len__ = __repr__ = __setattr__ = __setitem__ = __enter__ = __exit__ = _is_used
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _is_used
    __hash__ = object.__hash__
