"""Convert Caffe models to ONNX and Ascend AIR, and prove that they compute what Caffe did."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError

if TYPE_CHECKING:
    from caffe_parser.api import convert, load, save, to_onnx
    from caffe_parser.batch.run import run_batch
    from caffe_parser.batch.starter import init_batch
    from caffe_parser.frontend import Blob, OpBuilder
    from caffe_parser.graph import ComputeGraph, Shape, Value
    from caffe_parser.plugins.decorators import computes, defines, maps, parses
    from caffe_parser.service.client.compile import compile
    from caffe_parser.targets.onnx import OnnxBuilder, OnnxValue
    from caffe_parser.verify.reference import run
    from caffe_parser.version import __version__

# Imported on first use: NumPy, protobuf and gRPC each cost more than converting a small model.
_HOMES = {
    "Blob": "frontend",
    "ComputeGraph": "graph",
    "OnnxBuilder": "targets.onnx",
    "OnnxValue": "targets.onnx",
    "OpBuilder": "frontend",
    "Shape": "graph",
    "Value": "graph",
    "__version__": "version",
    "compile": "service.client.compile",
    "computes": "plugins.decorators",
    "convert": "api",
    "defines": "plugins.decorators",
    "init_batch": "batch.starter",
    "load": "api",
    "maps": "plugins.decorators",
    "parses": "plugins.decorators",
    "run": "verify.reference",
    "run_batch": "batch.run",
    "save": "api",
    "to_onnx": "api",
}

__all__ = [
    "Blob",
    "ComputeGraph",
    "ConversionError",
    "Diagnostic",
    "LayerError",
    "OnnxBuilder",
    "OnnxValue",
    "OpBuilder",
    "Shape",
    "Value",
    "__version__",
    "compile",
    "computes",
    "convert",
    "defines",
    "init_batch",
    "load",
    "maps",
    "parses",
    "run",
    "run_batch",
    "save",
    "to_onnx",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
