"""The NumPy kernels, by op."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from caffe_parser.diagnostics import ConversionError, LayerError
from caffe_parser.graph import Array, Node
from caffe_parser.graph.registry import Registry

Kernel = TypeVar("Kernel", bound=Callable[..., Array | Sequence[Array]])

KERNELS: Registry[Callable[..., Array | Sequence[Array]]] = Registry()


def computes(*op_types: str) -> Callable[[Kernel], Kernel]:
    """Register `kernel(*inputs, **attributes)`, which returns an array, or a list of them for several outputs."""

    def register(kernel: Kernel) -> Kernel:
        for op_type in op_types:
            KERNELS.table_for(f"a kernel for the op `{op_type}`", op_type in KERNELS.built_in)[op_type] = kernel
        return kernel

    return register


def has_kernel(op_type: str) -> bool:
    return KERNELS.get(op_type) is not None


def compute(node: Node, inputs: Sequence[Array | None]) -> list[Array]:
    """The node's outputs, from an array for each connected port. Like Caffe, it lets infinities arise."""
    kernel = KERNELS.get(node.type)
    assert kernel, "callers ask `has_kernel` first"
    with np.errstate(all="ignore"):
        try:
            result = kernel(*inputs, **node.attrs)
        except LayerError as error:
            raise ConversionError(error.at(node.place)) from None
        return [np.asarray(array, np.float32) for array in (result if isinstance(result, list | tuple) else [result])]
