"""An ONNX file, run in ONNX Runtime with its inner values laid open."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from caffe_parser import wire
from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, file_error, reading
from caffe_parser.graph import Array, Shape

_FATAL = 4  # ONNX Runtime would log each error besides raising it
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
        self.options = {
            entry.key.removeprefix(_PREFIX): entry.value
            for entry in proto.metadata_props
            if isinstance(entry.key, str) and entry.key.startswith(_PREFIX)  # protobuf gives bytes for bad UTF-8
        }

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The outputs and the inner values that are tensors of numbers, as float32."""
        # Protobuf merges messages that follow one another, so the weights need not be serialized again.
        opened = onnx.ModelProto(graph=onnx.GraphProto(output=[onnx.ValueInfoProto(name=name) for name in self._inner]))
        with self._running():
            return self._results(self.path.read_bytes() + opened.SerializeToString(), inputs)

    def run_part(self, inputs: Mapping[str, Array], inner: Mapping[str, Array], output: str) -> Array | None:
        """After a run, `output` again with other values for some inner ones. None unless it reads them all."""
        given = {**inputs, **inner}
        proto = _read(self.path)
        needed = _keep_only(proto.graph, given, output)
        if not needed >= inner.keys():
            return None
        feeds = {name: array for name, array in given.items() if name in needed}
        proto.graph.input.extend(onnx.helper.make_tensor_value_info(x, self._types[x], feeds[x].shape) for x in feeds)
        with self._running():
            return self._results(proto.SerializeToString(), feeds)[output]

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


def _is_half(graph: onnx.GraphProto) -> bool:
    casts = (to.i for node in graph.node if node.op_type == "Cast" for to in node.attribute if to.name == "to")
    inputs = (info.type.tensor_type.elem_type for info in graph.input)
    return onnx.TensorProto.FLOAT16 in {*casts, *inputs, *(tensor.data_type for tensor in graph.initializer)}


def _keep_only(graph: onnx.GraphProto, given: Collection[str], output: str) -> set[str]:
    """Cut the graph down to what computes `output` from `given`, without its inputs. Returns the names it reads."""
    needed = {output}
    for index, node in reversed(list(enumerate(graph.node))):
        node.output[:] = [f"{name} replaced" if name in given else name for name in node.output]
        if needed.isdisjoint(node.output):
            del graph.node[index]
        else:
            needed.update(_names_read(node))
    for index, tensor in reversed(list(enumerate(graph.initializer))):
        if tensor.name not in needed or tensor.name in given:
            del graph.initializer[index]
    del graph.input[:], graph.output[:], graph.value_info[:]
    graph.output.add(name=output)
    return needed


def _names_read(node: onnx.NodeProto) -> Iterator[str]:
    yield from filter(None, node.input)
    for inner in (inner for attribute in node.attribute for inner in attribute.g.node):  # of a loop or a branch
        yield from _names_read(inner)


def _shape(info: onnx.ValueInfoProto) -> Shape | None:
    tensor = info.type.tensor_type
    sizes = tuple(dim.dim_value if dim.dim_value > 0 else None for dim in tensor.shape.dim)
    return sizes if tensor.HasField("shape") else None
