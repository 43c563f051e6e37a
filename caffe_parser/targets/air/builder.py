"""What a mapper makes GE's ops with."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser.graph import Edge, Ints, Node, Shape, Tensor, TensorDesc
from caffe_parser.graph.shape import product, replaced, static
from caffe_parser.targets.air.messages import OPTIONAL_INPUTS
from caffe_parser.targets.air.ports import PORTS, optional_ports, port_names
from caffe_parser.targets.air.registry import known


class AirBuilder:
    """Collects the GE ops for one node of ours, `source`. They are named afterwards."""

    def __init__(self, source: Node) -> None:
        self.source = source
        self.nodes: list[Node] = []

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that Caffe gives the outputs."""
        return [value.shape for value in self.source.outputs.values()]

    @property
    def shape(self) -> Shape:
        return self.source.output.shape

    def op(
        self, op_type: str, /, *inputs: Edge | None, out: Shape | None = None, out_type: str = "float32", **attrs: Any
    ) -> Edge:
        """An op with one output, which has the first input's shape unless `out` is given."""
        if out is None:
            assert inputs[0]
            out = inputs[0].shape
        return self.op_with_outputs(op_type, inputs, [TensorDesc(out, out_type)], **attrs)[0]

    def op_with_outputs(
        self, op_type: str, inputs: Sequence[Edge | None], outputs: Sequence[TensorDesc], /, **attrs: Any
    ) -> list[Edge]:
        takes, gives = PORTS[op_type]
        if optional := optional_ports(takes):
            attrs[OPTIONAL_INPUTS] = optional
        node = Node("", op_type, attrs, dict(zip_longest(port_names(takes, len(inputs)), inputs)), self.source.place)
        for port, desc in zip(port_names(gives, len(outputs)), outputs, strict=True):
            node.outputs[port] = Edge(port, desc, node)
        self.nodes.append(node)
        return list(node.outputs.values())

    def const(self, values: Tensor | ArrayLike, dtype: DTypeLike = np.float32) -> Edge:
        tensor = values if isinstance(values, Tensor) else Tensor.of(values, dtype)
        return self.op("Const", out=tensor.shape, out_type=tensor.dtype.name, value=tensor)

    def reshape(self, x: Edge, shape: Shape) -> Edge:
        """`x` with that shape, in which one size may be dynamic."""
        if x.shape == shape and shape.count(None) <= 1:
            return x
        if x.constant:
            return self.const(x.constant.reshaped(known(shape, "a constant's shape")))
        if not shape:  # a Reshape would need an operand of size 0, which atc forbids
            return self.op("Squeeze", x, out=(), axis=range(x.rank))
        dims = [dim if isinstance(dim, int) else -1 for dim in shape]
        if dims.count(-1) > 1:
            known(shape, "every size but one")
        return self.reshape_by(x, dims, shape)

    def reshape_by(self, x: Edge, dims: Sequence[int], out: Shape, axis: int = 0, num_axes: int = -1) -> Edge:
        """Caffe's Reshape, where 0 copies a size. GE reads `dims` from the attribute or the input, as suits it."""
        operand = self.const(dims, np.int64)
        return self.op("Reshape", x, operand, out=out, out_type=x.desc.dtype, shape=dims, axis=axis, num_axes=num_axes)

    def with_rank(self, x: Edge, rank: int) -> Edge:
        """`x` with trailing axes of size 1 added or dropped."""
        if rank == x.rank:
            return x
        shape = (*x.shape, *(1,) * rank)[:rank]
        if static(shape) is not None:
            return self.reshape(x, shape)
        return self.reshape_by(x, [dim if isinstance(dim, int) else 0 for dim in shape], shape)

    def flatten(self, x: Edge, axis: int) -> Edge:
        """`x` with the axes from `axis` on as one."""
        if x.rank <= axis + 1:
            return self.with_rank(x, axis + 1)
        return self.op("FlattenV2", x, out=(*x.shape[:axis], product(x.shape[axis:])), axis=axis, end_axis=x.rank - 1)

    def permute(self, x: Edge, *order: int) -> Edge:
        return self.op("Permute", x, out=tuple(x.shape[axis] for axis in order), order=order)

    def split(self, x: Edge, axis: int, sizes: Ints) -> list[Edge]:
        if len(sizes) == 1:
            return [x]
        parts = [TensorDesc(replaced(x.shape, axis, size)) for size in sizes]
        return self.op_with_outputs("SplitVD", [x], parts, size_splits=sizes, split_dim=axis, num_split=len(sizes))

    def concat(self, parts: Sequence[Edge], axis: int, out: Shape) -> Edge:
        return self.op("ConcatD", *parts, out=out, concat_dim=axis, N=len(parts)) if len(parts) > 1 else parts[0]

    def eltwise(self, mode: int, *operands: Edge) -> Edge:
        return self.op("Eltwise", *operands, N=len(operands), mode=mode)

    def power(self, x: Edge, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Edge:
        return self.op("Power", x, power=power, scale=scale, shift=shift)

    def scale(self, x: Edge, factor: Edge, axis: int) -> Edge:
        return self.op("Scale", x, factor, axis=axis, num_axes=factor.rank, scale_from_blob=False)

    def bias(self, x: Edge, term: Edge, axis: int) -> Edge:
        return self.op("Bias", x, term, axis=axis, num_axes=term.rank, bias_from_blob=False)
