"""An ONNX file, run in ONNX Runtime with its inner values laid open."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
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
    """`wanted` holds the names of the inner values to show, where the model has them."""

    def __init__(self, path: Path, wanted: Collection[str]) -> None:
        self.path, self._proto = path, _read(path)
        graph = self._proto.graph
        constants = {tensor.name for tensor in graph.initializer}
        self._inputs = {info.name: info for info in graph.input if info.name not in constants}
        self.inputs = {name: _shape(info) for name, info in self._inputs.items()}
        self.outputs = [info.name for info in graph.output]
        inner = constants.union(*(node.output for node in graph.node)) - {"", *self.outputs}
        self._inner = [name for name in wanted if name in inner]
        self.is_ours = self._proto.producer_name == "caffe-parser"
        self.options = {
            entry.key.removeprefix(_PREFIX): entry.value
            for entry in self._proto.metadata_props
            if isinstance(entry.key, str) and entry.key.startswith(_PREFIX)  # protobuf gives bytes for bad UTF-8
        }

    @property
    def is_half(self) -> bool:
        graph = self._proto.graph
        casts = (to.i for node in graph.node if node.op_type == "Cast" for to in node.attribute if to.name == "to")
        inputs = (info.type.tensor_type.elem_type for info in graph.input)
        return onnx.TensorProto.FLOAT16 in {*casts, *inputs, *(tensor.data_type for tensor in graph.initializer)}

    def run(self, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The outputs and the inner values that are tensors of numbers, as float32."""
        try:
            types = {name: info.type.tensor_type.elem_type for name, info in self._inputs.items()}
            feeds = {
                name: np.asarray(array, onnx.helper.tensor_dtype_to_np_dtype(types[name]), order="C")
                for name, array in inputs.items()
            }
            results = zip(self._session.get_outputs(), self._session.run(None, feeds), strict=True)
            return {
                output.name: array.astype(np.float32, copy=False)
                for output, array in results
                if isinstance(array, np.ndarray) and array.dtype.kind in "fiub"
            }
        except Exception as error:  # ONNX Runtime's errors have no nearer base class
            message = f"ONNX Runtime cannot run the model: {str(error).strip()}"
            help = "convert the net again, or upgrade onnxruntime"
            raise ModelFailed(Diagnostic("bad-model", message, Place(str(self.path)), help)) from None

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

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL
        # With every value an output, little is left to fuse, and the attempt costs time.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # NumPy needs the cores next
        folder = str(self.path.absolute().parent)
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        # Protobuf merges messages that follow one another, so the weights need not be serialized again.
        opened = onnx.GraphProto(output=[onnx.ValueInfoProto(name=name) for name in self._inner])
        content = self.path.read_bytes() + onnx.ModelProto(graph=opened).SerializeToString()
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


def _shape(info: onnx.ValueInfoProto) -> Shape | None:
    tensor = info.type.tensor_type
    sizes = tuple(dim.dim_value if dim.dim_value > 0 else None for dim in tensor.shape.dim)
    return sizes if tensor.HasField("shape") else None
