"""Adding ops to a graph, for a parser or a pass."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from caffe_parser.diagnostics import Place
from caffe_parser.graph import numpy_calls  # noqa: F401 - importing teaches NumPy to values
from caffe_parser.graph.attributes import BadOp, Sizes
from caffe_parser.graph.compute_graph import ComputeGraph
from caffe_parser.graph.definition import OpDefinition
from caffe_parser.graph.formula import ARITHMETIC, MEASURED, Formula, arguments
from caffe_parser.graph.node import Edge, Node
from caffe_parser.graph.size import Size
from caffe_parser.graph.tensor import BOOL, FLOAT, HALF, INT, DType, Tensor
from caffe_parser.graph.value import Value, dtype_of

_BY_KIND = {"b": BOOL, "i": INT, "f": FLOAT}  # from the narrowest


class GraphBuilder:
    """Adds the ops of one layer. It names each node after the layer, and connects it."""

    _may_hold_half = True  # a parser's may not, since --fp16 alone chooses the precision

    def __init__(self, graph: ComputeGraph, name: str, place: Place) -> None:
        self.graph, self.name, self.place = graph, name, place
        self.nodes: list[Node] = []

    def add(self, op_type: str | OpDefinition, /, *inputs: Any, **attributes: Any) -> Any:
        """Add an op and return its first output. The inputs are values or arrays, in the order of its ports."""
        return self.add_many(op_type, *inputs, **attributes)[0]

    def add_many(self, op_type: str | OpDefinition, /, *inputs: Any, **attributes: Any) -> list[Any]:
        """Add an op and return all its outputs."""
        op = op_type if isinstance(op_type, OpDefinition) else self.graph.registry[op_type]
        ports = self._edges(op, op.bind_inputs(inputs))
        measured: dict[Edge, str] = {}
        for name, value in attributes.items():
            takes_formulas = name in op.attributes and op.attributes[name][0] is Sizes
            attributes[name] = _with_formulas(value, measured) if takes_formulas else _with_names(value)
        for edge, port in measured.items():
            ports[port] = edge
        name = f"{self.name}/{op.type}" if self.nodes else self.name
        self.nodes.append(self.graph.add(op, name, ports, attributes, self.place))
        return [Value(self, edge) for edge in self.nodes[-1].outputs.values()]

    def const(self, name: str, values: ArrayLike | Tensor, dtype: DTypeLike = np.float32) -> Value:
        """A constant with these values."""
        if not isinstance(values, Tensor):
            self.graph.budget.spend("values in constants", np.size(values), self.place)
            dtype = self._held(dtype)
            values = Tensor.of(np.array(values, dtype), dtype)  # a copy, since the caller may change it
        return Value(self, self.graph.add_const(f"{self.name}/{name}", values, self.place))

    def cast(self, x: Any, dtype: DTypeLike) -> Any:
        """A value, a size, an array or a number, as a value of that dtype."""
        dtype, x = self._held(dtype), x.value() if isinstance(x, Size) else x
        if not isinstance(x, Value):
            return self.const("const", x, dtype)
        if x.builder.graph is not self.graph:
            raise BadOp("a value belongs to another net: keep none from one conversion to the next")
        if x.dtype == dtype:
            return x
        if x.edge.constant:
            return self.const("const", x.edge.constant.astype(dtype))
        return self.add("Cast", x, dtype=dtype.name)

    def _edges(self, op: OpDefinition, inputs: dict[str, Any]) -> dict[str, Edge | None]:
        """The op's data get one dtype that it takes. Its other inputs keep theirs."""
        floats = {
            port: None if x is None else x.edge
            for port, x in inputs.items()
            if x is None or (type(x) is Value and x.builder is self and x.edge.desc.dtype is FLOAT)
        }
        if len(floats) == len(inputs) and "f" in op.kinds:  # as nearly always
            return floats
        given = {port: x for port, x in inputs.items() if x is not None}
        data = {port: x for port, x in given.items() if op.kinds and op.is_data(port)}
        common = _common_dtype(list(data.values()), op.kinds or "f")
        return dict.fromkeys(inputs) | {
            port: self.cast(x, common if port in data else _common_dtype([x], "bif")).edge for port, x in given.items()
        }

    def _held(self, wanted: DTypeLike) -> DType:
        """The dtype that the graph has for this one."""
        if (dtype := np.dtype(wanted)) is FLOAT or (dtype == HALF and self._may_hold_half):
            return dtype
        if dtype.kind not in _BY_KIND or (dtype.kind != "b" and dtype.itemsize < 4):
            raise BadOp(f"a value cannot hold {dtype}: use float32, int64 or bool")
        return _BY_KIND[dtype.kind]


def arguments_of(node: Node, builder: GraphBuilder) -> tuple[list[Any], Mapping[str, Any]]:
    """The node's inputs as values of `builder`, and its attributes, for a function that says the node in other ops."""
    values = {port: x and Value(builder, x) for port, x in node.inputs.items()}
    return arguments(values, node.attrs, lambda x, axis: x.shape[axis], lambda a, b, sign: ARITHMETIC[sign](a, b))


def _common_dtype(items: list[Any], kinds: str) -> DType:
    """The narrowest of `kinds` that holds them all. Only values decide for float16."""
    if "f" in kinds and (floats := {x.dtype for x in items if isinstance(x, Value)} & {FLOAT, HALF}):
        return FLOAT if FLOAT in floats else HALF
    widest = max(("bif".find(dtype_of(x).kind.replace("u", "i")) for x in items), default=0)
    return _BY_KIND[next((kind for kind in "bif"[widest:] if kind in kinds), kinds[-1])]


def _with_formulas(sizes: Any, measured: dict[Edge, str]) -> list[Any]:
    """Each dynamic size as a formula of ports. `measured` gains the edges that they stand for."""

    def size_of(edge: Edge, axis: int) -> Formula:
        return Formula(measured.setdefault(edge, f"{MEASURED}{len(measured)}"), axis)

    return [size.formula.evaluate(size_of, Formula) if isinstance(size, Size) else size for size in sizes]


def _with_names(attribute: Any) -> Any:
    """Each dynamic size as a shape rule knows it: by its name, or as None."""
    if type(attribute) in (list, tuple) and Size in map(type, attribute):
        return type(attribute)(item.name if isinstance(item, Size) else item for item in attribute)
    return attribute.name if isinstance(attribute, Size) else attribute
