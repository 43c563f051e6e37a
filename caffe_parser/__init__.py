"""Convert Caffe models to ONNX and Ascend AIR, and prove that they compute what Caffe did."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from caffe_parser.diagnostics import ConversionError, Diagnostic, LayerError

if TYPE_CHECKING:
    from caffe_parser.api import convert, load, save, to_onnx
    from caffe_parser.batch.run import run_batch
    from caffe_parser.batch.starter import init_batch
    from caffe_parser.frontend.builder import OpBuilder
    from caffe_parser.frontend.parameters import Blob
    from caffe_parser.frontend.registry import parses
    from caffe_parser.graph import ComputeGraph, Edge, Shape, defines
    from caffe_parser.kernels import computes
    from caffe_parser.service.client.compile import compile
    from caffe_parser.targets.onnx.builder import OnnxBuilder, OnnxValue
    from caffe_parser.targets.onnx.registry import maps
    from caffe_parser.verify.reference import run
    from caffe_parser.version import __version__

# Imported on first use: NumPy, protobuf and gRPC each cost more than converting a small model.
_HOMES = {
    "Blob": "frontend.parameters",
    "ComputeGraph": "graph",
    "OnnxBuilder": "targets.onnx.builder",
    "OnnxValue": "targets.onnx.builder",
    "OpBuilder": "frontend.builder",
    "Shape": "graph",
    "Edge": "graph",
    "__version__": "version",
    "compile": "service.client.compile",
    "computes": "kernels",
    "convert": "api",
    "defines": "graph",
    "init_batch": "batch.starter",
    "load": "api",
    "maps": "targets.onnx.registry",
    "parses": "frontend.registry",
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
    "Edge",
    "LayerError",
    "OnnxBuilder",
    "OnnxValue",
    "OpBuilder",
    "Shape",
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
