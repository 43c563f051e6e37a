"""Running an ONNX model a few nodes at a time, so that its inner values can be seen without all being in memory."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import NodeProto, helper

from caffe_parser.diagnostics import Place
from caffe_parser.graph import Array, Shape
from caffe_parser.verify.onnx_file import Weight
from caffe_parser.verify.runtime import running, session

_STAGE_VALUES = 1 << 20  # that a stage reads and makes, unless one node alone has more
_NUMBERS = {
    f"tensor({name})"
    for name in ("float", "float16", "double", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32")
}
_INFINITE_ON_PURPOSE = ("Constant", "Pad")  # as around a maximum


class Inferred(NamedTuple):
    """What ONNX Runtime knows of a value before a run."""

    type: str
    size: int | None

    @property
    def dtype(self) -> str:
        """NumPy's name for the type of an array of numbers."""
        return "float32" if self.type == "tensor(float)" else self.type.removeprefix("tensor(")[:-1]


class _Stage(NamedTuple):
    nodes: list[NodeProto]
    reads: list[str]  # from outside it


class Stages:
    """The nodes of a model. Weights are fed to each stage as inputs, so that a session holds no copy of them."""

    def __init__(self, path: Path, model: onnx.ModelProto, weights: Mapping[str, Weight]) -> None:
        self._path, self._model, self._weights = path, model, weights
        self._makers = {name: node for node in model.graph.node for name in node.output if name}
        self._constants = {tensor.name: tensor for tensor in model.graph.initializer}
        self._inferred: tuple[object, dict[str, Inferred]] = (None, {})  # for the last input shapes
        self._session: tuple[bytes, Any] = (b"", None)  # the last, which for a small model is the only one
        self.overflowed: str | None = None  # in the last run, the first value that was too large for float16

    def whole(self, feeds: Mapping[str, Array]) -> onnx.ModelProto:
        """The model for these inputs, with no outputs yet."""
        return self._part(self._model.graph.node, {**feeds, **self._weights}, self._constants)

    def inferred(self, feeds: Mapping[str, Array]) -> dict[str, Inferred]:
        """Every value that can be shown."""
        key = {name: array.shape for name, array in feeds.items()}
        if key != self._inferred[0]:
            model = self.whole(feeds)
            model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in {**self._makers, **self._constants})
            with running(Place(str(self._path))):
                opened = session(model.SerializeToString(), self._path.absolute().parent, fused=False)
            found = {x.name: Inferred(x.type, _size(x.shape)) for x in (*opened.get_inputs(), *opened.get_outputs())}
            self._inferred = key, found
        return self._inferred[1]

    def showable(self, feeds: Mapping[str, Array]) -> set[str]:
        """The names of the values that are arrays of numbers."""
        return {name for name, value in self.inferred(feeds).items() if value.type in _NUMBERS}

    def show(
        self, feeds: Mapping[str, Array], names: Sequence[str], replaced: Mapping[str, Array] = {}
    ) -> Iterator[Array]:
        """The values of these names in turn, as float32. Each is computed when it is asked for, and then dropped.

        `replaced` holds values to use in place of some inner ones.
        """
        inferred, arrays = self.inferred(feeds), {**feeds, **replaced}
        stages = _cut(self.needed(names, arrays), inferred)
        uses = Counter([*names, *(name for stage in stages for name in stage.reads)])
        pending = iter(stages)
        if not replaced:
            self.overflowed = None

        def take(name: str) -> Array:
            uses[name] -= 1
            if name not in arrays:
                return self._weights[name].read() if name in self._weights else self._constant(name)
            return arrays[name] if uses[name] else arrays.pop(name)

        def advance(stage: _Stage) -> None:
            given = {x: take(x) for x in stage.reads if x in arrays or x in self._weights}
            made = [x for node in stage.nodes for x in node.output if x and x not in replaced]
            halves = [x for x in made if inferred[x].type == "tensor(float16)"]
            results = self._run(stage, given, [x for x in made if uses[x] and x not in halves], halves)
            for name in halves:
                is_suspect = (
                    not replaced and not self.overflowed and self._makers[name].op_type not in _INFINITE_ON_PURPOSE
                )
                if is_suspect and np.isinf(results[name]).any():
                    self.overflowed = name
            arrays.update((name, array) for name, array in results.items() if uses[name])

        for name in names:
            while name in self._makers and name not in arrays:
                advance(next(pending))
            yield take(name).astype(np.float32, copy=False)

    def needed(self, names: Iterable[str], known: Container[str]) -> list[NodeProto]:
        """The nodes that compute `names` from the `known` values, each as late as it can be."""
        nodes, seen = [], set[str]()
        pending = [(name, False) for name in names][::-1]
        while pending:
            name, has_operands = pending.pop()
            if has_operands:
                nodes.append(self._makers[name])
            elif name in self._makers and name not in known and name not in seen:
                seen.update(self._makers[name].output)
                pending += [(name, True), *((x, False) for x in [*names_read(self._makers[name])][::-1])]
        return nodes

    def _run(self, stage: _Stage, given: Mapping[str, Array], shown: list[str], halves: list[str]) -> dict[str, Array]:
        """ONNX Runtime's CPU computes most float16 ops in float32, and hands that on without rounding it.

        An Identity whose result is shown makes it round, and overflow, as a device that works in float16 does.
        """
        model, renamed = self._part(stage.nodes, given, stage.reads), {*halves, *given}
        for node in model.graph.node:
            node.output[:] = [f"{name} unrounded" if name in renamed else name for name in node.output]
        model.graph.node.extend(helper.make_node("Identity", [f"{name} unrounded"], [name]) for name in halves)
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in (*shown, *halves))
        with running(Place(str(self._path))):
            if (content := model.SerializeToString()) != self._session[0]:
                self._session = content, session(content, self._path.absolute().parent, fused=False)
            return dict(zip((*shown, *halves), self._session[1].run(None, given), strict=True))

    def _constant(self, name: str) -> Array:
        return onnx.numpy_helper.to_array(self._constants[name], str(self._path.parent))

    def _part(
        self, nodes: Iterable[NodeProto], inputs: Mapping[str, Array | Weight], reads: Iterable[str]
    ) -> onnx.ModelProto:
        whole = self._model
        graph = onnx.GraphProto(name="part", node=nodes, sparse_initializer=whole.graph.sparse_initializer)
        graph.initializer.extend(self._constants[x] for x in reads if x in self._constants and x not in inputs)
        for name, x in inputs.items():
            kind = x.kind if isinstance(x, Weight) else helper.np_dtype_to_tensor_dtype(x.dtype)
            graph.input.append(helper.make_tensor_value_info(name, kind, x.shape))
        version = max(whole.ir_version, 4)  # before that, an initializer had to be an input too
        return onnx.ModelProto(
            ir_version=version, opset_import=whole.opset_import, functions=whole.functions, graph=graph
        )


def names_read(node: NodeProto) -> Iterator[str]:
    """Its inputs, and those of the nodes in its loop or branches."""
    yield from filter(None, node.input)
    for inner in (inner for attribute in node.attribute for inner in attribute.g.node):
        yield from names_read(inner)


def _size(shape: Shape) -> int | None:
    sizes = [size for size in shape if isinstance(size, int)]
    return math.prod(sizes) if shape and len(sizes) == len(shape) else None  # a scalar looks like an unknown rank


def _cut(nodes: list[NodeProto], inferred: Mapping[str, Inferred]) -> list[_Stage]:
    """Only arrays of numbers can pass from one stage to the next."""
    reads = [[x for x in names_read(node) if x in inferred] for node in nodes]
    last_use = {name: index for index, names in enumerate(reads) for name in names}
    sizes = {name: value.size or 0 for name, value in inferred.items()}
    stages, seen, total, joined_until = list[_Stage](), set[str](), 0, -1
    for index, node in enumerate(nodes):
        made = list(filter(None, node.output))
        guess = max((sizes[x] for x in reads[index]), default=0)
        sizes |= {name: guess for name in made if inferred[name].size is None}
        size = sum(sizes[x] for x in (*made, *reads[index]) if x not in seen)
        if not stages or (total + size > _STAGE_VALUES and index > joined_until):
            stages.append(_Stage([], []))
            seen, total = set(), 0
        stages[-1].nodes.append(node)
        stages[-1].reads.extend(dict.fromkeys(x for x in reads[index] if x not in seen))
        seen.update(made, reads[index])
        total += size
        joined_until = max([joined_until, *(last_use.get(x, 0) for x in made if inferred[x].type not in _NUMBERS)])
    return stages
