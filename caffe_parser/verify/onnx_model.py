"""An ONNX file in ONNX Runtime: whole, as users run it, or with its inner values laid open."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from caffe_parser.diagnostics import Place
from caffe_parser.graph import Array, Shape
from caffe_parser.options import OPSETS
from caffe_parser.verify.onnx_file import read_onnx
from caffe_parser.verify.runtime import running, session
from caffe_parser.verify.stages import Stages, names_read

_PREFIX = "caffe_parser."
_HELD_BYTES = 1 << 23  # of results, before the fused session makes way for the reference
_TIMED_RUNS, _TIMED_SECONDS = 5, 0.1  # either is enough to tell the speed


class OnnxModel:
    """Its `inputs` and `outputs` go by the model's own names."""

    def __init__(self, path: Path) -> None:
        self.path, (proto, weights) = path, read_onnx(path)
        graph = self._graph = proto.graph
        constants = {**{x.name: x.data_type for x in graph.initializer}, **{n: x.kind for n, x in weights.items()}}
        inputs = [info for info in graph.input if info.name not in constants]
        self.inputs = {info.name: _shape(info) for info in inputs}
        self._types = {info.name: info.type.tensor_type.elem_type for info in inputs}
        self.outputs = [info.name for info in graph.output]
        self.output_shapes = {info.name: _shape(info) or () for info in graph.output}
        casts = (to.i for node in graph.node if node.op_type == "Cast" for to in node.attribute if to.name == "to")
        self.is_half = onnx.TensorProto.FLOAT16 in {*casts, *self._types.values(), *constants.values()}
        self.is_int8 = any(map(_is_quantized, graph.node))
        self.is_ours = proto.producer_name == "caffe-parser"
        self.opset = next((entry.version for entry in proto.opset_import if not entry.domain), OPSETS[0])
        self.options = {
            entry.key.removeprefix(_PREFIX): entry.value
            for entry in proto.metadata_props
            if isinstance(entry.key, str) and entry.key.startswith(_PREFIX)  # protobuf gives bytes for bad UTF-8
        }
        self.seconds: list[float] = []  # that each fused run took
        self._stages = Stages(path, proto, weights)

    def run_fused(self, runs: Iterable[Mapping[str, Array]]) -> list[dict[str, Array]]:
        """The outputs for the first of the `runs`, and for as many more as take little memory."""
        results, held = [], 0
        # ONNX Runtime cannot open a name that is not UTF-8.
        with running(Place(str(self.path))):
            source = self.path if str(self.path).isprintable() else self.path.read_bytes()
            opened = session(source, self.path.absolute().parent, fused=True)
            for inputs in runs:
                results.append(self._timed(opened, inputs))
                held += sum(array.nbytes for array in results[-1].values())
                if held > _HELD_BYTES:
                    break
            while len(self.seconds) < _TIMED_RUNS and sum(self.seconds) < _TIMED_SECONDS:
                self._timed(opened, inputs)
        return results

    def _timed(self, opened: Any, inputs: Mapping[str, Array]) -> dict[str, Array]:
        feeds, start = self.typed(inputs), time.perf_counter()
        arrays = opened.run(self.outputs, feeds)
        self.seconds.append(time.perf_counter() - start)
        return {
            name: array.astype(np.float32)  # a copy, since a view would keep the session's memory in use
            for name, array in zip(self.outputs, arrays, strict=True)
            if isinstance(array, np.ndarray) and array.dtype.kind in "fiub"
        }

    def showable(self, inputs: Mapping[str, Array]) -> set[str]:
        """The names that `show` takes: the outputs and the inner values, if they are arrays of numbers."""
        return self._stages.showable(self.typed(inputs)) - (self.inputs.keys() - {*self.outputs})

    def show(self, inputs: Mapping[str, Array], names: Sequence[str]) -> Iterator[Array]:
        """These values in turn, from a run in which nothing is fused."""
        return self._stages.show(self.typed(inputs), names)

    def overflows(self, inputs: Mapping[str, Array]) -> bool:
        """Whether any value is too large for float16."""
        deque(self.show(inputs, sorted(self.showable(inputs).intersection(self.outputs))), maxlen=0)
        return bool(self._stages.overflowed)

    def overflowed(self) -> list[str]:
        """After `show`, the first value that was too large for float16, and those that were computed from it."""
        if not self._stages.overflowed:
            return []
        spoiled = {self._stages.overflowed: None}
        for node in self._graph.node:
            if any(name in spoiled for name in names_read(node)):
                spoiled |= dict.fromkeys(node.output)
        return list(spoiled)

    def run_part(self, inputs: Mapping[str, Array], inner: Mapping[str, Array], output: str) -> Array | None:
        """`output` with other values for some inner ones. None unless it reads them all."""
        feeds = self.typed(inputs)
        if not inner.keys() <= {name for node in self._stages.needed([output], inner) for name in names_read(node)}:
            return None
        types = {name: self._stages.inferred(feeds)[name].dtype for name in inner}
        return next(self._stages.show(feeds, [output], {name: x.astype(types[name]) for name, x in inner.items()}))

    def inferred_shapes(self, inputs: Mapping[str, Array]) -> dict[str, Shape]:
        """As far as ONNX can tell without a run, whatever shapes the file declares."""
        try:
            infos = onnx.shape_inference.infer_shapes(self._stages.whole(self.typed(inputs))).graph.value_info
        except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError, RuntimeError):
            return {}
        return {info.name: shape for info in infos if (shape := _shape(info)) is not None}

    def typed(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The inputs in the types that the model takes."""
        with running(Place(str(self.path))):
            return {
                name: np.asarray(array, onnx.helper.tensor_dtype_to_np_dtype(self._types[name]), order="C")
                for name, array in inputs.items()
            }


def _is_quantized(node: onnx.NodeProto) -> bool:
    """By the names that ONNX and ONNX Runtime give to such ops."""
    return any(part in str(node.op_type) for part in ("uantize", "QLinear", "Integer", "QGemm"))


def _shape(info: onnx.ValueInfoProto) -> Shape | None:
    tensor = info.type.tensor_type
    sizes = tuple(dim.dim_value if dim.dim_value > 0 else None for dim in tensor.shape.dim)
    return sizes if tensor.HasField("shape") else None
