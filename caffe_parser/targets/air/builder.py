"""What a mapper makes GE's ops with."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser.graph import FLOAT, INT, ComputeGraph, Edge, Ints, Node, OpDefinition, Shape, Tensor, TensorDesc
from caffe_parser.graph.formula import ARITHMETIC
from caffe_parser.graph.shape import END, product, replaced, static
from caffe_parser.graph.tensor import DType
from caffe_parser.targets.air.messages import OPTIONAL_INPUTS, TypeCode
from caffe_parser.targets.air.ports import PORTS, optional_ports, port_names
from caffe_parser.targets.air.refusals import known

INT32 = np.dtype("int32")  # what our integers are in GE, whose ops mostly take no others
Size = Edge | int  # a number, or a vector of one

_SIZE_OPS = {"+": "Add", "-": "Sub", "*": "Mul", "//": "FloorDiv"}


class AirBuilder:
    """Collects the GE ops for one node of ours, `source`. They are named afterwards."""

    def __init__(self, source: Node, graph: ComputeGraph) -> None:
        self.source, self.budget = source, graph.budget
        self.nodes: list[Node] = []

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that Caffe gives the outputs."""
        return [value.shape for value in self.source.outputs.values()]

    @property
    def shape(self) -> Shape:
        return self.source.output.shape

    def op(
        self,
        op_type: str,
        /,
        *inputs: Edge | None,
        out: Shape | None = None,
        out_type: DType | None = None,
        **attrs: Any,
    ) -> Edge:
        """An op with one output, which has the first input's shape and dtype unless others are given."""
        assert inputs[0]
        desc = TensorDesc(inputs[0].shape if out is None else out, inputs[0].dtype if out_type is None else out_type)
        return self.op_with_outputs(op_type, inputs, [desc], **attrs)[0]

    def result(self, op_type: str, /, *inputs: Edge | None, **attrs: Any) -> Edge:
        """An op with one output, which is the source's."""
        return self.op(op_type, *inputs, out=self.shape, out_type=held(self.source.output.dtype), **attrs)

    def op_with_outputs(
        self, op_type: str, inputs: Sequence[Edge | None], outputs: Sequence[TensorDesc], /, **attrs: Any
    ) -> list[Edge]:
        takes, gives = PORTS[op_type]
        if optional := optional_ports(takes):
            attrs[OPTIONAL_INPUTS] = optional
        ports = dict(zip_longest(port_names(takes, len(inputs)), inputs))
        node = Node("", _definition(op_type), attrs, ports, self.source.place)
        for port, desc in zip(port_names(gives, len(outputs)), outputs, strict=True):
            node.outputs[port] = Edge(port, desc, node)
        self.nodes.append(node)
        return list(node.outputs.values())

    def const(self, values: Tensor | ArrayLike, dtype: DTypeLike = np.float32) -> Edge:
        tensor = values if isinstance(values, Tensor) else Tensor.of(values, dtype)
        return self.op_with_outputs("Const", [], [TensorDesc(tensor.shape, tensor.dtype)], value=tensor)[0]

    def ints(self, values: ArrayLike) -> Edge:
        return self.const(values, INT32)

    def cast(self, x: Edge, dtype: DType) -> Edge:
        if x.dtype == dtype:
            return x
        if x.constant:
            return self.const(x.constant.astype(dtype))
        if dtype == INT32 and x.producer.type == "Cast" and x.producer.operands[0].dtype == INT32 and x.dtype == FLOAT:
            return x.producer.operands[0]  # an index that Caffe keeps as a float
        return self.op("Cast", x, out_type=dtype, dst_type=int(TypeCode[dtype.name.upper()]))

    # Sizes

    def size(self, x: Edge, axis: int) -> Size:
        if isinstance(dim := x.shape[axis], int):
            return dim
        shape = self.op("Shape", x, out=(x.rank,), out_type=INT32, dtype=int(TypeCode.INT32))
        return self.op("GatherV2", shape, self.ints([axis]), self.ints(0), out=(1,))

    def arithmetic(self, left: Size, right: Size, sign: str) -> Any:
        """A step of a size's formula."""
        if isinstance(left, int) and isinstance(right, int):
            return ARITHMETIC[sign](left, right)
        return self.op(_SIZE_OPS[sign], self.vector([left]), self.vector([right]))

    def vector(self, sizes: Sequence[Size]) -> Edge:
        if len(numbers := [size for size in sizes if isinstance(size, int)]) == len(sizes):
            return self.ints(np.clip(numbers, -END, END))
        return self.concat([self.vector([size]) if isinstance(size, int) else size for size in sizes], 0, (len(sizes),))

    # Layout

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
        return self.op("Reshape", x, operand, out=out, shape=dims, axis=axis, num_axes=num_axes)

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
        out = (*x.shape[:axis], product(x.shape[axis:]))
        if x.rank > 4:  # more than Caffe's own op takes
            return self.reshape_by(x, [-1], out, axis)
        return self.op("FlattenV2", x, out=out, axis=axis, end_axis=x.rank - 1)

    def in_four_axes(self, x: Edge, compute: Callable[[Edge], Edge]) -> Edge:
        """What `compute` makes of `x` in the same shape, for an op that takes at most four axes and heeds only two."""
        if x.rank <= 4:
            return compute(x)
        rest = known(x.shape[3:], "each size after the third")
        y = compute(self.reshape_by(x, [0, 0, 0, -1], (*x.shape[:3], product(rest))))
        return self.reshape_by(y, [0, 0, 0, *rest], x.shape)

    def permute(self, x: Edge, *order: int) -> Edge:
        out = tuple(x.shape[axis] for axis in order)
        if x.rank <= 4 and x.dtype.kind == "f":  # all that Caffe's own op takes
            return self.op("Permute", x, out=out, order=order)
        return self.op("Transpose", x, self.ints(order), out=out)

    def split(self, x: Edge, axis: int, sizes: Ints) -> list[Edge]:
        if len(sizes) == 1:
            return [x]
        parts = [TensorDesc(replaced(x.shape, axis, size), x.dtype) for size in sizes]
        return self.op_with_outputs("SplitVD", [x], parts, size_splits=sizes, split_dim=axis, num_split=len(sizes))

    def concat(self, parts: Sequence[Edge], axis: int, out: Shape) -> Edge:
        return self.op("ConcatD", *parts, out=out, concat_dim=axis, N=len(parts)) if len(parts) > 1 else parts[0]

    # Arithmetic

    def power(self, x: Edge, power: float = 1.0, scale: float = 1.0, shift: float = 0.0) -> Edge:
        return self.op("Power", x, power=power, scale=scale, shift=shift)


def held(dtype: DType) -> DType:
    """The dtype that GE has for one of ours."""
    return INT32 if dtype == INT else dtype


def summed(dtype: DType) -> DType:
    """The dtype that a convolution or product gives for an input of this one."""
    return INT32 if dtype == np.int8 else dtype


@cache
def _definition(op_type: str) -> OpDefinition:
    return OpDefinition(op_type)
