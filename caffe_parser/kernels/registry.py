"""The NumPy kernels, by op."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from caffe_parser.graph import Array, Node

Kernel = TypeVar("Kernel", bound=Callable[..., Array | Sequence[Array]])

_KERNELS: dict[str, Callable[..., Array | Sequence[Array]]] = {}


def computes(*op_types: str) -> Callable[[Kernel], Kernel]:
    """Register `kernel(*inputs, **attributes)`, which returns an array, or a list of them for several outputs."""

    def register(kernel: Kernel) -> Kernel:
        for op_type in op_types:
            if op_type in _KERNELS:
                raise ValueError(f"the op `{op_type}` already has a kernel")
            _KERNELS[op_type] = kernel
        return kernel

    return register


def has_kernel(op_type: str) -> bool:
    return op_type in _KERNELS


def compute(node: Node, inputs: Sequence[Array | None]) -> list[Array]:
    """The node's outputs, from an array for each connected port. Like Caffe, it lets infinities arise."""
    with np.errstate(all="ignore"):
        result = _KERNELS[node.type](*inputs, **node.attrs)
        return [np.asarray(array, np.float32) for array in (result if isinstance(result, list | tuple) else [result])]
