"""An ONNX file, run in ONNX Runtime with its inner values laid open."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from caffe_parser import wire
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, file_error, reading
from caffe_parser.graph import Array, Shape
from caffe_parser.options import OPSETS

_FATAL = 4  # ONNX Runtime would log each error besides raising it
_INFINITE_ON_PURPOSE = ("Constant", "Pad")  # as around a maximum
_PREFIX = "caffe_parser."


class ModelFailed(ConversionError):
    """ONNX Runtime could not load or run the model."""


class OnnxModel:
    """`wanted` holds the names of the inner values to show, where the model has them.

    The file is read again for each use, since a parsed model and a session each hold a copy of the weights.
    """

    def __init__(self, path: Path, wanted: Collection[str]) -> None:
        self.path, proto = path, _read(path)
        graph = proto.graph
        constants = {tensor.name for tensor in graph.initializer}
        inputs = [info for info in graph.input if info.name not in constants]
        self.inputs = {info.name: _shape(info) for info in inputs}
        self._types = {info.name: info.type.tensor_type.elem_type for info in inputs}  # a run adds the inner values'
        self.outputs = [info.name for info in graph.output]
        inner = constants.union(*(node.output for node in graph.node)) - {"", *self.outputs}
        self._inner = [name for name in wanted if name in inner]
        self.is_ours, self.is_half = proto.producer_name == "caffe-parser", _is_half(graph)
        self.opset = next((entry.version for entry in proto.opset_import if not entry.domain), OPSETS[0])
        self.options = {
            entry.key.removeprefix(_PREFIX): entry.value
            for entry in proto.metadata_props
            if isinstance(entry.key, str) and entry.key.startswith(_PREFIX)  # protobuf gives bytes for bad UTF-8
        }

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The outputs, the wanted inner values and all those in float16, as float32, if they are tensors of numbers."""
        with self._running():
            content = self._rounding() if self._halves else self.path.read_bytes()
            return self._results(content + _showing([*self._inner, *self._halves], self.outputs), inputs)

    def overflowed(self, arrays: Mapping[str, Array]) -> list[str]:
        """After a run, the first value that was too large for float16, and those that were computed from it."""
        suspects = (name for name, op_type in self._halves.items() if op_type not in _INFINITE_ON_PURPOSE)
        if (first := next((name for name in suspects if np.isinf(arrays[name]).any()), None)) is None:
            return []
        spoiled = {first: None}
        for node in _read(self.path).graph.node:
            if any(name in spoiled for name in _names_read(node)):
                spoiled |= dict.fromkeys(node.output)
        return list(spoiled)

    @cached_property
    def _halves(self) -> dict[str, str]:
        """The values in float16, in order, each with the type of the op that makes it."""
        if not self.is_half:
            return {}
        made = {name: node.op_type for node in _read(self.path).graph.node for name in node.output if name}
        session = self._session(self.path.read_bytes() + _showing(made, self.outputs))
        halves = {output.name for output in session.get_outputs() if output.type == "tensor(float16)"}
        return {name: op_type for name, op_type in made.items() if name in halves}

    def _rounding(self) -> bytes:
        """The model with an Identity after each value in float16.

        ONNX Runtime's CPU computes most ops in float32, and hands that on to the next without rounding it. An
        Identity whose result is shown makes it round, and overflow, as a device that works in float16 does.
        """
        proto = _read(self.path)
        for node in proto.graph.node:
            node.output[:] = [f"{name} unrounded" if name in self._halves else name for name in node.output]
        proto.graph.node.extend(onnx.helper.make_node("Identity", [f"{x} unrounded"], [x]) for x in self._halves)
        return proto.SerializeToString()

    def run_part(self, inputs: Mapping[str, Array], inner: Mapping[str, Array], output: str) -> Array | None:
        """After a run, `output` again with other values for some inner ones. None unless it reads them all."""
        head, makers = self._parts
        part, feeds, seen, pending = onnx.GraphProto(name="part"), {}, set(), [output]
        while pending:
            if (name := pending.pop()) in seen:
                continue
            seen.add(name)
            if name in inner or name in inputs:
                feeds[name] = inner[name] if name in inner else inputs[name]
                part.input.append(onnx.helper.make_tensor_value_info(name, self._types[name], feeds[name].shape))
            elif isinstance(maker := makers.get(name), onnx.TensorProto):
                part.initializer.append(maker)
            elif maker:
                part.node.append(maker)
                part.node[-1].output[:] = [f"{x} replaced" if x in inner else x for x in maker.output]
                seen.update(x for x in maker.output if x not in inner)
                pending += _names_read(maker)
        if not feeds.keys() >= inner.keys():
            return None
        part.output.add(name=output)
        with self._running():
            return self._results(head + onnx.ModelProto(graph=part).SerializeToString(), feeds)[output]

    @cached_property
    def _parts(self) -> tuple[bytes, dict[str, onnx.NodeProto | onnx.TensorProto]]:
        """The model without its graph, and the node or initializer that gives each name."""
        proto = _read(self.path)
        head = onnx.ModelProto(ir_version=proto.ir_version, opset_import=proto.opset_import, functions=proto.functions)
        makers = {name: node for node in proto.graph.node for name in node.output}
        return head.SerializeToString(), {**makers, **{tensor.name: tensor for tensor in proto.graph.initializer}}

    def inferred_shapes(self, inputs: Mapping[str, Array]) -> dict[str, Shape]:
        """As far as ONNX can tell without a run, whatever shapes the file declares."""
        proto = _read(self.path)
        proto.graph.ClearField("value_info")
        proto.graph.ClearField("output")
        for info in proto.graph.input:
            if info.name in inputs:
                kind = info.type.tensor_type.elem_type
                info.type.CopyFrom(onnx.helper.make_tensor_type_proto(kind, inputs[info.name].shape))
        try:
            infos = onnx.shape_inference.infer_shapes(proto).graph.value_info
        except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError, RuntimeError):
            return {}
        return {info.name: shape for info in infos if (shape := _shape(info)) is not None}

    @contextmanager
    def _running(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime's errors have no nearer base class
            message = f"ONNX Runtime cannot run the model: {str(error).strip()}"
            help = "convert the net again, or upgrade onnxruntime"
            raise ModelFailed(Diagnostic("bad-model", message, Place(str(self.path)), help)) from None

    def _results(self, content: bytes, inputs: Mapping[str, Array]) -> dict[str, Array]:
        session = self._session(content)
        feeds = {
            name: np.asarray(array, onnx.helper.tensor_dtype_to_np_dtype(self._types[name]), order="C")
            for name, array in inputs.items()
        }
        results = {
            output.name: array
            for output, array in zip(session.get_outputs(), session.run(None, feeds), strict=True)
            if isinstance(array, np.ndarray) and array.dtype.kind in "fiub"
        }
        self._types |= {name: onnx.helper.np_dtype_to_tensor_dtype(array.dtype) for name, array in results.items()}
        return {name: results.pop(name).astype(np.float32, copy=False) for name in list(results)}

    def _session(self, content: bytes) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports each model to Microsoft
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL
        # With every value an output, little is left to fuse, and the attempt costs time.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # NumPy needs the cores next
        folder = str(self.path.absolute().parent)
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"], enable_fallback=False)


def _read(path: Path) -> onnx.ModelProto:
    with reading(path):
        size = path.stat().st_size
        content = path.read_bytes() if 0 < size <= wire.MESSAGE_LIMIT or path.is_dir() else b""
    try:
        if (proto := onnx.ModelProto.FromString(content)).graph.output:
            return proto
    except DecodeError:
        pass
    help = "give the .onnx file after the prototxt and the weights; if it was cut short, convert the net again"
    raise file_error("bad-model", "this is no ONNX model, or a damaged one", path, help)


def _showing(names: Iterable[str], outputs: Collection[str]) -> bytes:
    """Bytes that make these values outputs too. Protobuf merges messages that follow one another."""
    infos = [onnx.ValueInfoProto(name=name) for name in sorted({*names} - {*outputs})]
    return onnx.ModelProto(graph=onnx.GraphProto(output=infos)).SerializeToString()


def _is_half(graph: onnx.GraphProto) -> bool:
    casts = (to.i for node in graph.node if node.op_type == "Cast" for to in node.attribute if to.name == "to")
    inputs = (info.type.tensor_type.elem_type for info in graph.input)
    return onnx.TensorProto.FLOAT16 in {*casts, *inputs, *(tensor.data_type for tensor in graph.initializer)}


def _names_read(node: onnx.NodeProto) -> Iterator[str]:
    yield from filter(None, node.input)
    for inner in (inner for attribute in node.attribute for inner in attribute.g.node):  # of a loop or a branch
        yield from _names_read(inner)


def _shape(info: onnx.ValueInfoProto) -> Shape | None:
    tensor = info.type.tensor_type
    sizes = tuple(dim.dim_value if dim.dim_value > 0 else None for dim in tensor.shape.dim)
    return sizes if tensor.HasField("shape") else None
